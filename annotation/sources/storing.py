"""Writing a poll's posts, edits and deletions."""

from collections.abc import Iterator

import orjson
from django.db.models import QuerySet

from annotation.corpus.bulk import batches, values_present
from annotation.corpus.imports.posts import add_posts, erase
from annotation.corpus.models import Post
from annotation.formats.bluesky import POSTS
from annotation.sources.harvest import Harvest
from annotation.sources.models import WatchedStatus

_BATCH = 10_000


def _deleted(harvest: Harvest) -> Iterator[QuerySet[Post]]:
    project = harvest.source.project
    for ids in batches(harvest.deleted, _BATCH):
        yield project.posts.filter(source_id__in=values_present(Post, "project_id", project.pk, "source_id", ids))
    for account in harvest.deleted_accounts:
        prefix = f"at://{account}/{POSTS}"
        # The range lets the index find them, and ends on a letter so that it holds under any collation.
        yield project.posts.filter(source_id__range=(prefix, f"{prefix[:-1]}z"), source_id__startswith=f"{prefix}/")


def store(harvest: Harvest) -> tuple[int, int]:
    """Return how many posts were added, and how many erased.

    An erased post keeps its row. Its labels and mentions stay, and a late copy of it is taken for a duplicate.
    """
    project = harvest.source.project
    added = sum(add_posts(project, rows) for rows in batches(harvest.posts, _BATCH))
    for row in harvest.edited:
        unerased = project.posts.filter(source_id=row.source_id).exclude(text="")
        unerased.update(text=row.text, folded=row.folded, urls=orjson.loads(row.urls))
    erased = sum(erase(posts) for posts in _deleted(harvest))
    WatchedStatus.objects.bulk_update([watched for watched in harvest.watched if watched.pk], ["due_at"])
    WatchedStatus.objects.bulk_create([watched for watched in harvest.watched if not watched.pk], ignore_conflicts=True)
    WatchedStatus.objects.filter(pk__in=harvest.unwatched).delete()
    return added, erased
