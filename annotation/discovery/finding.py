"""Searching a project's stream for new names, from where the last search stopped."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from django.db.models import CharField
from django.db.models.functions import Cast
from django.utils import timezone

from annotation.corpus.bulk import batches
from annotation.corpus.models import Post as StoredPost
from annotation.corpus.models import Stream
from annotation.corpus.reading import day_end, day_start
from annotation.corpus.scanning import newest_post
from annotation.discovery.models import Bookmark
from annotation.discovery.recording import record_findings
from annotation.projects.models import Project
from modeling.data import Post, Progress
from modeling.discovery.scout import REVISION, Scout

# The latest days may still gain posts, so they are read again each time.
OPEN_DAYS = 3
# Feeds deliver a few old posts all the time. The stream is read again once more than one post in this many is late.
LATE_ONE_IN = 2000


def discover(project: Project, progress: Progress) -> int:
    """Bring the project's discoveries up to date. Return the number of entities that came onto the radar."""
    end = newest_post(project)
    bookmark = _resume(project, end)
    if bookmark is None:
        return 0
    days = _keys_by_day(project, bookmark, end)
    # A post with a wrong, future date must not close the real days.
    settling = [day for day in days if day <= timezone.now().date()][:-OPEN_DAYS]
    if bookmark.settled:
        scout = Scout.load(bytes(bookmark.state), bytes(bookmark.history))
    else:
        scout = Scout(project.language, project.discovery_posts)
    changes = {"settings": bookmark.settings, "read_to": end, "late": bookmark.late, "settled": bookmark.settled}
    for done, (day, keys) in enumerate(days.items()):
        progress(0.9 * done / len(days))
        scout.read(day, _posts(day, keys))
        if settling and day == settling[-1]:
            changes["state"], changes["history"] = scout.dump()
            changes["settled"] = day
    changes["open_from"] = min((keys[0] for keys in list(days.values())[len(settling) :]), default=end)
    found = record_findings(project, scout.register.findings)
    # Last, so that a search that was killed is made again. If posts were removed meanwhile, the row is gone.
    Bookmark.objects.filter(pk=bookmark.pk).update(**changes)
    progress(1)
    return found


def _resume(project: Project, end: int) -> Bookmark | None:
    """Where to go on from, or None if nothing has changed."""
    settings = f"{REVISION} {project.language} {project.discovery_posts}"
    bookmark, _ = Bookmark.objects.defer("state", "history").get_or_create(project=project)
    if (bookmark.settings, bookmark.read_to) == (settings, end):
        return None
    if bookmark.settled:
        arrived = project.posts.filter(pk__gt=bookmark.read_to, pk__lte=end)
        bookmark.late += arrived.filter(created_at__lt=day_end(bookmark.settled)).count()
    if bookmark.settings != settings or bookmark.late * LATE_ONE_IN > Stream.of(project).posts:
        return Bookmark(pk=bookmark.pk, settings=settings)
    return bookmark


def _keys_by_day(project: Project, bookmark: Bookmark, end: int) -> dict[date, list[int]]:
    posts = project.posts.filter(pk__gte=bookmark.open_from, pk__lte=end).order_by("pk")
    if bookmark.settled:
        posts = posts.filter(created_at__gte=day_end(bookmark.settled))
    keys: dict[str, list[int]] = defaultdict(list)
    # As text, which both databases give in UTC: parsing every time would take longer than the rest of this query.
    for key, time in posts.values_list("pk", Cast("created_at", CharField())).iterator(20_000):
        keys[time[:10]].append(key)
    return {date.fromisoformat(day): keys[day] for day in sorted(keys)}


def _posts(day: date, keys: Sequence[int]) -> Iterator[Post]:
    originals, time = StoredPost.objects.filter(repost_of="").order_by("pk"), day_start(day)
    for some in batches(keys, 900):
        yield from (
            Post(text, time, author) for text, author in originals.filter(pk__in=some).values_list("text", "author")
        )
