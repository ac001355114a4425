"""Two snapshots, what changed between them, and the posts of the days between them."""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.corpus.bulk import batches
from annotation.corpus.models import Post
from annotation.corpus.reading import day_end
from annotation.errors import RefusalError
from annotation.knowledge.models import Snapshot
from annotation.knowledge.reading import AT_ONCE, aliases_of, titles_named
from annotation.projects.models import Project

_PAGE = 20_000


def distinct_in_order(rows: QuerySet[Any], column: str) -> Iterator[str]:
    """Page by page, so that neither the memory nor a transaction grows with the snapshot."""
    ordered = rows.order_by(column).values_list(column, flat=True).distinct()
    page = list(ordered[:_PAGE])
    while page:
        yield from page
        page = list(ordered.filter(**{f"{column}__gt": page[-1]})[:_PAGE])


def forms_of(snapshot: Snapshot) -> Iterator[str]:
    merged = heapq.merge(*(distinct_in_order(rows.all(), "key") for rows in (snapshot.titles, snapshot.aliases)))
    return (key for key, _repeats in groupby(merged))


def mark_new(earlier: Iterator[str], later: Iterator[str]) -> Iterator[tuple[str, bool]]:
    """Each of `later`, and whether `earlier` lacks it. Both are in order."""
    old = next(earlier, None)
    for value in later:
        while old is not None and old < value:
            old = next(earlier, None)
        yield value, old != value


def rows_of(posts: QuerySet[Post], *columns: str) -> Iterator[tuple[Any, ...]]:
    ordered, after = posts.order_by("pk").values_list("pk", *columns), 0
    while page := list(ordered.filter(pk__gt=after)[:_PAGE]):
        yield from (row[1:] for row in page)
        after = page[-1][0]


@dataclass(frozen=True)
class Period:
    earlier: Snapshot
    later: Snapshot

    @property
    def posts(self) -> QuerySet[Post]:
        """From the day after the earlier snapshot to the day of the later one."""
        posts = self.later.project.posts
        return posts.filter(created_at__gte=day_end(self.earlier.as_of), created_at__lt=day_end(self.later.as_of))

    def novel(self, titles: Collection[str]) -> set[str]:
        """Those of the later snapshot's titles whose entities the earlier one lacks. A renamed page is not novel."""
        new = set(titles) - titles_named(self.earlier, titles).keys()
        aliases = aliases_of([self.later], new)
        former = set(titles_named(self.earlier, {written for names in aliases.values() for written in names}))
        former -= titles_named(self.later, former).keys()
        return {title for title in new if former.isdisjoint(aliases[title])}

    def known_forms(self, keys: Collection[str]) -> set[str]:
        tables = (self.earlier.titles, self.earlier.aliases)
        return {
            key
            for some in batches(keys, AT_ONCE)
            for rows in tables
            for key in rows.filter(key__in=some).values_list("key", flat=True)
        }


def dumps_of(project: Project) -> QuerySet[Snapshot]:
    """Newest first. Look-ups cannot be compared: they show how things stand today, for a few names."""
    return project.snapshots.filter(looked_up=False, title_count__gt=0).order_by("-as_of")


def period_of(project: Project, earlier: date | str | None = None, later: date | str | None = None) -> Period:
    """By default, the latest snapshot and the one before it."""
    dumps = dumps_of(project)
    if dumps.count() < 2:
        raise RefusalError(_("This needs two snapshots of the knowledge base. Import them with different days."))
    for day in (earlier, later):
        if day and not dumps.filter(as_of=day).exists():
            raise RefusalError(_("There is no snapshot of %(day)s.") % {"day": day})
    second = dumps.get(as_of=later) if later else dumps[0]
    first = dumps.get(as_of=earlier) if earlier else dumps.filter(as_of__lt=second.as_of).first()
    if first is None or first.as_of >= second.as_of:
        raise RefusalError(_("The earlier snapshot must be older than the later one."))
    period = Period(first, second)
    if not period.posts.exists():
        days = {"earlier": first.as_of, "later": second.as_of}
        raise RefusalError(_("The project has no posts between %(earlier)s and %(later)s.") % days, "empty")
    return period
