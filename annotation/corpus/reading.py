"""An entity's posts, as people and models read them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise
from typing import Any

from django.db.models import QuerySet

from annotation.corpus.bulk import batches
from annotation.corpus.models import Entity, Mention, Post
from annotation.prepared import prepared
from modeling.data import BAG_LIMIT
from modeling.duplicates import group_duplicates
from modeling.matching import name_spans
from modeling.text import fold

_LISTED_URLS = 4
_PAGE = 200


def day_start(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def day_end(day: date) -> datetime:
    return day_start(day + timedelta(days=1)) if day < date.max else day_start(day)


@prepared
def _posts(keys: list[int]) -> QuerySet[Post]:
    return Post.objects.filter(pk__in=keys).defer("folded")


def posts_by_key(keys: Iterable[int]) -> dict[int, Post]:
    return {post.pk: post for some in batches(keys, 512) for post in _posts(some)}


def posts_in_order(keys: Sequence[int]) -> list[Post]:
    posts = posts_by_key(keys)
    return [posts[key] for key in keys]


@prepared
def _latest(entity: int, since: datetime, before: datetime, *, limit: int) -> QuerySet[Any, Any]:
    mentions = Mention.objects.filter(entity=entity, created_at__gte=since, created_at__lt=before)
    return mentions.order_by("-created_at", "-post_id").values_list("post_id")[:limit]


def latest_keys(entity: Entity, before: datetime, since: datetime | None = None, limit: int = BAG_LIMIT) -> list[int]:
    """Keys of the entity's latest posts in a period, oldest first."""
    return [key for (key,) in reversed(_latest(entity.pk, since or day_start(date.min), before, limit=limit))]


def bag_start(entity: Entity, cutoff: date) -> datetime | None:
    """A homograph is described by its cut-off day and the day before; any other entity by all days up to it."""
    return day_start(cutoff - timedelta(days=1)) if entity.homograph else None


def bag_keys(entity: Entity, cutoff: date | None) -> list[int]:
    return latest_keys(entity, day_end(cutoff), bag_start(entity, cutoff)) if cutoff else []


def fold_reposts(posts: Sequence[Post]) -> list[list[Post]]:
    """Group reposts and near-duplicates under the earliest of them."""
    texts = {post.source_id: post.text for post in posts}
    groups = group_duplicates([texts.get(post.repost_of, post.text) for post in posts])
    return [[posts[index] for index in group] for group in groups]


def highlight(text: str, names: Iterable[str]) -> list[str]:
    """Cut `text` so that every second part is a name. Parts, unlike offsets, mean the same in every language."""
    cuts = [0, *(edge for span in name_spans(text, names) for edge in span), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]


def present(post: Post, names: Iterable[str], copies: int = 1) -> dict[str, Any]:
    return {
        "key": post.pk,
        "id": post.source_id,
        "created_at": post.created_at,
        "author": post.author,
        "parts": highlight(post.text, names),
        # Any other scheme, such as javascript:, must never become a link.
        "urls": [url for url in post.urls if url.lower().startswith(("http://", "https://"))][:_LISTED_URLS],
        "copies": copies,
    }


def page_of_posts(
    mentions: QuerySet[Any], names: Sequence[str], day: date | None = None, q: str = "", offset: int = 0
) -> dict[str, Any]:
    """A page of a timeline, oldest first: one day's posts, or those that contain every word of `q`."""
    if day:
        mentions = mentions.filter(created_at__gte=day_start(day), created_at__lt=day_end(day))
    for word in fold(q).split():
        mentions = mentions.filter(post__folded__contains=word)
    keys = list(
        mentions.order_by("created_at", "post_id").values_list("post_id", flat=True)[offset : offset + _PAGE + 1]
    )
    return {
        "posts": [present(group[0], names, len(group)) for group in fold_reposts(posts_in_order(keys[:_PAGE]))],
        "next": offset + _PAGE if len(keys) > _PAGE else None,
    }
