"""Finding every entity's mentions, daily counts and burst.

Each entity remembers the last post that was searched for it, so no post is searched twice for a name.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import reduce
from operator import or_
from typing import Any

from django.db import transaction
from django.db.models import F, Max, Min, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from annotation.corpus.bulk import batches, insert_rows, stored_time
from annotation.corpus.models import DayCount, Entity, Mention, Post
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from annotation.projects.models import Project
from modeling.data import Progress, no_progress
from modeling.matching import NameMatcher

_BATCH = 50_000
# Up to this many names, the database drops the posts without them faster than Python can read them.
_FEW_NAMES = 12

Found = tuple[int, datetime, set[int]]


def names_changed(project: Project) -> None:
    """Call in the transaction that changes names, before the change. A scan under way then starts again."""
    Project.objects.filter(pk=project.pk).update(index_revision=F("index_revision") + 1)


def forget_mentions(entity: Entity) -> None:
    entity.mentions.all().delete()
    entity.days.all().delete()
    changed = Entity.objects.filter(pk=entity.pk)
    changed.update(scanned_to=0, indexed=False)
    summarise(entity.project, changed)


def newest_post(project: Project) -> int:
    return project.posts.aggregate(newest=Max("pk"))["newest"] or 0


def summarise(project: Project, entities: QuerySet[Entity]) -> None:
    """Derive totals and bursts from the daily counts."""
    days = DayCount.objects.filter(entity=OuterRef("pk")).values("entity")

    def total(aggregate: Any, rows: QuerySet = days) -> Subquery:
        return Subquery(rows.annotate(total=aggregate).values("total"))

    entities.update(
        post_count=Coalesce(total(Sum("posts")), 0),
        first_seen=total(Min("day")),
        last_seen=total(Max("day")),
        burst_day=total(Min("day"), days.filter(posts__gt=project.burst_posts)),
    )


def find_names(
    project: Project, matcher: NameMatcher[int], after: int, end: int, progress: Progress = no_progress
) -> Iterator[tuple[int, list[Found]]]:
    """Search the posts with keys in (after, end]. Yield, batch by batch, the last key searched and the hits."""
    posts = Post.objects.filter(project=project).order_by("pk")
    start = max(after, (posts.values_list("pk", flat=True).first() or 1) - 1)
    if 0 < len(matcher.patterns) <= _FEW_NAMES:
        posts = posts.filter(reduce(or_, (Q(folded__contains=pattern) for pattern in matcher.patterns)))
    while after < end:
        texts = list(posts.filter(pk__gt=after, pk__lte=end).values_list("pk", "folded")[:_BATCH])
        after = texts[-1][0] if len(texts) == _BATCH else end
        hits = {post: keys for post, folded in texts if (keys := matcher.keys_in(folded))}
        # Times are slow to parse, so they are read for the hits alone.
        times = (Post.objects.filter(pk__in=some).values_list("pk", "created_at") for some in batches(hits, 900))
        yield after, [(post, created_at, hits[post]) for rows in times for post, created_at in rows]
        progress((after - start) / max(1, end - start))


def scan(project: Project, progress: Progress = no_progress) -> None:
    end = newest_post(project)
    while not _try_scan(project, end, progress):
        pass
    project.entities.filter(indexed=False, scanned_to__gte=end).update(indexed=True)


def _try_scan(project: Project, end: int, progress: Progress) -> bool:
    """Return False if names changed, or another scan wrote, since this one read them."""
    project.refresh_from_db(fields=["index_revision", "burst_posts"])
    revision = project.index_revision
    behind = project.entities.current().filter(scanned_to__lt=end)
    rows = list(behind.values_list("pk", "name", "aliases", "scanned_to"))
    if not rows:
        return True
    searched = {entity: scanned_to for entity, _, _, scanned_to in rows}
    matcher = NameMatcher((name, entity) for entity, first, aliases, _ in rows for name in (first, *aliases))
    for reached, found in find_names(project, matcher, min(searched.values()), end, progress):
        mentions = [(entity, time, post) for post, time, keys in found for entity in keys if post > searched[entity]]
        with transaction.atomic():
            if not Project.objects.filter(pk=project.pk, index_revision=revision).update(index_revision=revision + 1):
                return False
            revision += 1
            _store(project, sorted(mentions))
            behind.filter(scanned_to__lt=reached).update(scanned_to=reached)
    return True


def _store(project: Project, mentions: Sequence[tuple[int, datetime, int]]) -> None:
    rows = [(entity, stored_time(time), post) for entity, time, post in mentions]
    insert_rows(Mention, ["entity_id", "created_at", "post_id"], rows)
    added = Counter((entity, time.date()) for entity, time, _ in mentions)
    for some in batches(sorted(added), 5000):
        entities: Iterable[int] = {entity for entity, _ in some}
        days = [day for _, day in some]
        known = DayCount.objects.filter(entity__in=entities, day__range=(min(days), max(days)))
        before = {
            (entity, day): (pk, posts) for pk, entity, day, posts in known.values_list("pk", "entity", "day", "posts")
        }
        DayCount.objects.filter(pk__in=[before[key][0] for key in some if key in before]).delete()
        counts = [(key[0], key[1].isoformat(), added[key] + before.get(key, (0, 0))[1]) for key in some]
        insert_rows(DayCount, ["entity_id", "day", "posts"], counts)
        summarise(project, Entity.objects.filter(pk__in=entities))


def scan_job(run: Run) -> dict[str, Any]:
    scan(run.project, run.progress)
    run.follow_with(JobKind.ANALYZE)
    return {}
