"""Turning stored entities and posts into the plain data that the models read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from annotation.corpus.bulk import batches
from annotation.corpus.models import DayCount, Entity
from annotation.corpus.models import Post as StoredPost
from annotation.corpus.reading import bag_keys, bag_start, day_end, latest_keys
from annotation.corpus.tree import Tree
from modeling.data import Bag, Homograph, Post

_EARLIER_POSTS = 50


@dataclass(frozen=True)
class KeyedBag:
    bag: Bag
    keys: list[int]  # of `bag.posts`


def plain_posts(keys: Sequence[int]) -> tuple[Post, ...]:
    rows = StoredPost.objects.values_list("pk", "text", "created_at", "author", "urls")
    posts = {
        key: Post(text, time, author, tuple(urls))
        for some in batches(keys, 900)
        for key, text, time, author, urls in rows.filter(pk__in=some)
    }
    return tuple(posts[key] for key in keys)


def daily_counts(entities: Iterable[Entity]) -> dict[int, dict[date, int]]:
    counts: dict[int, dict[date, int]] = defaultdict(dict)
    rows = DayCount.objects.filter(entity__in=entities).order_by("entity", "day")
    for entity, day, posts in rows.values_list("entity", "day", "posts"):
        counts[entity][day] = posts
    return counts


def up_to(daily: Mapping[date, int], cutoff: date | None) -> dict[date, int]:
    return {day: posts for day, posts in daily.items() if cutoff and day <= cutoff}


def bag_of(entity: Entity, cutoff: date | None, daily: Mapping[date, int]) -> KeyedBag:
    """Nothing in it is later than the cut-off, and nothing in it is one of the entity's labels."""
    keys = bag_keys(entity, cutoff)
    start = bag_start(entity, cutoff) if cutoff else None
    earlier = latest_keys(entity, start, limit=_EARLIER_POSTS) if start else []
    aliases = tuple(entity.aliases)
    return KeyedBag(
        Bag(entity.name, plain_posts(keys), aliases, cutoff, up_to(daily, cutoff), plain_posts(earlier)), keys
    )


def timeline_keys(entity: Entity, end: date | None = None) -> list[int]:
    mentions = entity.mentions.order_by("created_at", "post_id")
    if end:
        mentions = mentions.filter(created_at__lt=day_end(end))
    return list(mentions.values_list("post_id", flat=True))


def homograph_of(entity: Entity, keys: Sequence[int], tree: Tree, first_day: date | None = None) -> Homograph:
    posts, aliases = plain_posts(keys), tuple(entity.aliases)
    return Homograph(entity.name, posts, aliases, tree.get(entity.type), entity.description, first_day)
