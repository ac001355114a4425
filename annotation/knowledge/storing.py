"""Adding entries to a snapshot. What a new entry leaves out is kept, so several files can describe one title."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db import transaction

from annotation.corpus.bulk import batches, insert_rows, values_present
from annotation.errors import ConflictError
from annotation.knowledge.models import Alias, KnownTitle, Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.planning import make_known
from modeling.data import Progress
from modeling.knowledge.titles import is_disambiguation, surface
from modeling.text import fold

DESCRIPTION_LIMIT = 400
_ENDING_LENGTH = 16
_SEGMENT_TITLES = 100_000
_AT_ONCE = 5000
_FIELDS = ("title", "name", "type", "description", "created", "disambiguation")
_COLUMNS = ("snapshot_id", "segment", "key", "ending", *_FIELDS)

AliasRow = tuple[str, str, bool]  # as written, its title, whether it is a redirect


@dataclass(slots=True)
class Entry:
    title: str
    name: str = ""
    type: str = ""
    description: str = ""
    created: date | None = None
    disambiguation: bool = False
    aliases: list[str] = field(default_factory=list)
    redirects: list[str] = field(default_factory=list)


def ending_of(key: str) -> str:
    return key[: -_ENDING_LENGTH - 1 : -1]


def _merge(old: Entry, new: Entry, ontology: Ontology) -> Entry:
    return Entry(
        old.title,
        old.name or new.name,
        old.type if ontology.tells_less(new.type, old.type) else new.type,
        new.description or old.description,
        new.created or old.created,
        new.disambiguation or old.disambiguation,
    )


def _aliases(entry: Entry) -> list[AliasRow]:
    rows = [(written, entry.title, True) for written in entry.redirects if written != entry.title]
    if entry.name or entry.aliases:
        own = fold(surface(entry.title))
        # Whichever of the name and the title's own form ends up as the key, the other still leads here.
        both = [entry.name, entry.title] if entry.name and fold(entry.name) != own else []
        others = [written for written in entry.aliases if fold(surface(written)) != own]
        rows += [(written, entry.title, False) for written in (*both, *others)]
    return rows


def _present(model: type[KnownTitle | Alias], snapshot: Snapshot, column: str, values: list[str]) -> set[str]:
    found = (values_present(model, "snapshot_id", snapshot.pk, column, some) for some in batches(values, _AT_ONCE))
    return set().union(*found)


def _stored_aliases(snapshot: Snapshot, written: Sequence[str]) -> set[AliasRow]:
    if not snapshot.alias_count:
        return set()
    keys = _present(Alias, snapshot, "key", list({fold(surface(one)) for one in written}))
    rows = snapshot.aliases.values_list("written", "title", "redirect")
    return {row for some in batches(keys, _AT_ONCE) for row in rows.filter(key__in=some)}


@contextmanager
def _counting(snapshot: Snapshot) -> Iterator[None]:
    """Hold the snapshot, and save its counts in the transaction that changes its rows."""
    with transaction.atomic():
        if not Snapshot.objects.select_for_update().filter(pk=snapshot.pk).exists():
            raise ConflictError("The snapshot has been deleted.")
        snapshot.refresh_from_db()
        yield
        snapshot.save()
        make_known(snapshot.titles.all())
        make_known(snapshot.aliases.all())


def _remove_titles(snapshot: Snapshot, titles: list[str]) -> None:
    for some in batches(_present(KnownTitle, snapshot, "title", titles), _AT_ONCE):
        snapshot.title_count -= snapshot.titles.filter(title__in=some).delete()[0]


def _add_aliases(snapshot: Snapshot, aliases: list[AliasRow]) -> int:
    stored = _stored_aliases(snapshot, [written for written, _, _ in aliases])
    new = [row for row in dict.fromkeys(aliases) if row not in stored]
    rows = [(snapshot.pk, fold(surface(written)), written, title, int(redirect)) for written, title, redirect in new]
    insert_rows(Alias, ("snapshot_id", "key", "written", "title", "redirect"), rows)
    snapshot.alias_count += len(new)
    # Wikipedia's list of titles includes the redirects, which are no entities.
    _remove_titles(snapshot, [written for written, _, redirect in new if redirect])
    return len(new)


def _title_row(snapshot: Snapshot, entry: Entry) -> tuple[Any, ...]:
    name = entry.name or surface(entry.title)
    key, created = fold(name), entry.created and entry.created.isoformat()
    disambiguation = entry.disambiguation or is_disambiguation(entry.title)
    fields = (entry.title, name, entry.type, entry.description[:DESCRIPTION_LIMIT], created, int(disambiguation))
    return snapshot.pk, snapshot.last_segment, key, ending_of(key), *fields


def _add_titles(snapshot: Snapshot, entries: dict[str, Entry], ontology: Ontology) -> int:
    for written, _, redirect in _stored_aliases(snapshot, list(entries)):
        if redirect:
            entries.pop(written, None)
    present = _present(KnownTitle, snapshot, "title", list(entries))
    rows = [entry for title, entry in entries.items() if title not in present]
    added = len(rows)
    telling = [title for title in present if entries[title] != Entry(title)]
    for some in batches(telling, _AT_ONCE):
        stored = [Entry(*values) for values in snapshot.titles.filter(title__in=some).values_list(*_FIELDS)]
        changed = [merged for old in stored if (merged := _merge(old, entries[old.title], ontology)) != old]
        snapshot.titles.filter(title__in=[entry.title for entry in changed]).delete()
        rows += changed
    snapshot.title_count += added
    snapshot.last_segment = max(snapshot.last_segment, snapshot.title_count // _SEGMENT_TITLES)
    insert_rows(KnownTitle, _COLUMNS, [_title_row(snapshot, entry) for entry in rows])
    return added


def add_entries(snapshot: Snapshot, entries: Sequence[Entry], ontology: Ontology) -> tuple[int, int]:
    """Return how many titles and aliases were new."""
    aliases = [row for entry in entries for row in _aliases(entry)]
    by_title: dict[str, Entry] = {}
    for entry in entries:
        seen = by_title.get(entry.title)
        bare = not (seen or entry.aliases or entry.redirects)
        by_title[entry.title] = entry if bare else _merge(seen or Entry(entry.title), entry, ontology)
    with _counting(snapshot):
        new_aliases = _add_aliases(snapshot, aliases)
        return _add_titles(snapshot, by_title, ontology), new_aliases


def remove_aliases(snapshot: Snapshot, written: Sequence[str]) -> None:
    with _counting(snapshot):
        rows = snapshot.aliases.filter(key__in=[fold(surface(one)) for one in written], written__in=written)
        snapshot.alias_count -= rows.delete()[0]


def empty(snapshot: Snapshot, progress: Progress) -> None:
    """In short transactions, since deleting millions of rows at once would hold SQLite's write lock for minutes."""
    total = snapshot.title_count + snapshot.alias_count
    while snapshot.title_count or snapshot.alias_count:
        with _counting(snapshot):
            titles, aliases = snapshot.titles.order_by("title"), snapshot.aliases.order_by("key")
            snapshot.title_count -= KnownTitle.objects.filter(pk__in=titles.values("pk")[:_AT_ONCE]).delete()[0]
            snapshot.alias_count -= Alias.objects.filter(pk__in=aliases.values("pk")[:_AT_ONCE]).delete()[0]
        progress(1 - (snapshot.title_count + snapshot.alias_count) / total)
