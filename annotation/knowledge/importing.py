"""The job that stores a knowledge-base file, batch by batch."""

from collections import Counter
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

from django.db import transaction

from annotation.corpus.bulk import batches, insert_rows
from annotation.errors import RefusalError
from annotation.jobs.running import Run
from annotation.knowledge.files import KnowledgeFile
from annotation.knowledge.linking import link_entities
from annotation.knowledge.models import ForeignTitle, KnownClass, PageViews, Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.period import rows_of
from annotation.knowledge.records import ClassRow, ViewRow
from annotation.knowledge.snapshots import check_language_code, remove_snapshot
from annotation.knowledge.storing import Entry, add_entries
from modeling.knowledge.mentions import Sieve
from modeling.knowledge.titles import surface
from modeling.text import fold

_BATCH = 10_000
_DAY = timedelta(days=1)


class _Import:
    def __init__(self, run: Run) -> None:
        self.project, self.ontology = run.project, Ontology(run.project)
        self.as_of = date.fromisoformat(run.params.get("as_of") or run.job.created_at.date().isoformat())
        self.language = run.params.get("other_language")
        self.counts = Counter(added=0, known=0)
        self.sieve = lru_cache(maxsize=1)(self._sieve)
        if self.language:
            check_language_code(self.project, self.language)

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot.objects.get_or_create(project=self.project, as_of=self.as_of, looked_up=False)[0]

    def count(self, read: int, added: int, **others: int) -> None:
        self.counts.update(added=added, known=read - added, **{name: count for name, count in others.items() if count})

    def entries(self, entries: list[Entry]) -> None:
        """A title that was created after the snapshot's day is not in it, so one dated file can give two snapshots."""
        timely = [entry for entry in entries if not (entry.created and entry.created > self.as_of)]
        added, aliases = add_entries(self.snapshot, timely, self.ontology) if timely else (0, 0)
        self.count(len(timely), added, aliases=aliases, later=len(entries) - len(timely))

    @transaction.atomic
    def foreign_titles(self, entries: list[Entry]) -> None:
        self.project.lock()
        keys = {fold(surface(title)) for entry in entries for title in (entry.title, *entry.redirects)}
        stored = self.project.foreign_titles.filter(language=self.language, key__in=keys)
        new = sorted(keys.difference(stored.values_list("key", flat=True)))
        insert_rows(
            ForeignTitle, ("project_id", "key", "language"), [(self.project.pk, key, self.language) for key in new]
        )
        self.count(max(len(entries), len(new)), len(new))

    def classes(self, rows: list[ClassRow]) -> None:
        classes = {row.name: KnownClass(project=self.project, **row._asdict()) for row in rows}
        known = self.project.known_classes.filter(name__in=classes).count()
        KnownClass.objects.bulk_create(
            classes.values(),
            update_conflicts=True,
            unique_fields=["project", "name"],
            update_fields=["parent", "wikidata"],
        )
        self.count(len(rows), len(classes) - known)

    def _sieve(self, until: datetime) -> Sieve:
        posts = self.project.posts.filter(created_at__gte=until, created_at__lt=until + _DAY)
        return Sieve(folded for (folded,) in rows_of(posts, "folded"))

    def views(self, rows: list[ViewRow]) -> None:
        """A dump has millions of pages an hour. The detector reads only those that the next day's posts name."""
        wanted = {}
        for row in rows:
            key, page = fold(surface(row.title)), f"{row.site} {row.title}".strip()
            if not row.site or key in self.sieve(row.until):
                wanted[key, row.until, page] = row.views
        stored = self.project.page_views.filter(key__in={key for key, _, _ in wanted})
        within = (min(row.until for row in rows), max(row.until for row in rows))
        known = wanted.keys() & stored.filter(until__range=within).values_list("key", "until", "page")
        PageViews.objects.bulk_create(
            [
                PageViews(project=self.project, key=key, until=until, page=page, views=views)
                for (key, until, page), views in wanted.items()
            ],
            update_conflicts=True,
            unique_fields=["project", "key", "until", "page"],
            update_fields=["views"],
        )
        self.count(len(wanted), len(wanted) - len(known), unmentioned=len(rows) - len(wanted))


def import_kb(run: Run) -> dict[str, Any]:
    """With `delete`, the job removes that snapshot instead, and so never runs beside an import into it."""
    if "delete" in run.params:
        return remove_snapshot(run)
    file, work = KnowledgeFile(run), _Import(run)
    stores: dict[type, Any] = {Entry: work.entries, ClassRow: work.classes, ViewRow: work.views}
    if work.language:
        stores = {Entry: work.foreign_titles}
    for kind, records in groupby(file.records(run.stage(0, 0.98)), type):
        if kind not in stores:
            raise RefusalError("Only a list of titles can be in another language.")
        for batch in batches(records, _BATCH):
            stores[kind](batch)
    link_entities(run.project, run.stage(0.98, 1))
    return file.finish(**work.counts)
