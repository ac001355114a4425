"""Finding the titles that a surface form leads to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain

from django.db.models import Q

from annotation.corpus.bulk import batches
from annotation.knowledge.models import Alias, KnownTitle, Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.projects.models import Project
from modeling.knowledge.senses import Sense
from modeling.knowledge.titles import split_title

AT_ONCE = 900


def current_snapshots(project: Project) -> list[Snapshot]:
    """What the knowledge base holds now: the latest imported snapshot, and then what look-ups have added."""
    newest_first = project.snapshots.filter(Q(title_count__gt=0) | Q(looked_up=True)).order_by("-as_of")
    kinds = {snapshot.looked_up: snapshot for snapshot in reversed(newest_first)}
    return [kinds[looked_up] for looked_up in sorted(kinds)]


def titles_named(snapshot: Snapshot, titles: Iterable[str]) -> dict[str, KnownTitle]:
    return {row.title: row for some in batches(titles, AT_ONCE) for row in snapshot.titles.filter(title__in=some)}


def aliases_of(snapshots: Sequence[Snapshot], titles: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    rows = Alias.objects.filter(snapshot__in=snapshots).values_list("title", "written")
    for some in batches(titles, AT_ONCE):
        for title, written in sorted(rows.filter(title__in=some)):
            found[title].append(written)
    return found


def titles_for(snapshot: Snapshot, keys: Iterable[str]) -> Iterator[tuple[str, str, KnownTitle]]:
    """Yield (key, the title or alias that has it, the title that it leads to)."""
    for some in batches(keys, AT_ONCE):
        yield from ((row.key, row.title, row) for row in snapshot.titles.filter(key__in=some))
        aliases = list(snapshot.aliases.filter(key__in=some).values_list("key", "written", "title"))
        targets = titles_named(snapshot, {title for _, _, title in aliases})
        yield from ((key, written, targets[title]) for key, written, title in aliases if title in targets)


def _combine(first: Sense, second: Sense) -> Sense:
    """One title, as two snapshots or two of its surface forms give it."""
    return replace(
        second,
        known_by=min((not sense.dated, sense.known_by) for sense in (first, second))[1],
        dated=first.dated or second.dated,
        type=first.type or second.type,
        description=first.description or second.description,
        qualified=first.qualified and second.qualified,
    )


def senses_of(snapshots: Sequence[Snapshot], keys: Iterable[str], ontology: Ontology) -> dict[str, list[Sense]]:
    """The senses of those folded names that have any, in the order of their titles."""
    wanted = sorted(set(keys))
    found: dict[str, dict[str, Sense]] = defaultdict(dict)
    for snapshot in snapshots:
        for key, written, row in titles_for(snapshot, wanted):
            sense = Sense(
                row.title,
                known_by=row.created or snapshot.as_of,
                dated=row.created is not None,
                type=ontology.builtin(row.type),
                description=row.description,
                disambiguation=row.disambiguation,
                qualified=bool(split_title(written)[1]),
            )
            found[key][row.title] = _combine(found[key].get(row.title, sense), sense)
    return {key: [senses[title] for title in sorted(senses)] for key, senses in found.items()}


def titles_of_period(snapshots: Sequence[Snapshot], start: date, end: date) -> list[KnownTitle]:
    """The entities created in a period, by key. A type that one snapshot lacks is taken from another."""
    dated = (snapshot.titles.filter(created__range=(start, end), disambiguation=False) for snapshot in snapshots)
    rows = {row.title: row for row in chain.from_iterable(dated)}
    for snapshot in snapshots:
        for title, other in titles_named(snapshot, [title for title, row in rows.items() if not row.type]).items():
            rows[title].type = other.type
    return sorted(rows.values(), key=lambda row: (row.key, row.title))
