"""The dataset's rows, after Akasaki et al. (2021, section 3.3): an entity, its labels, its early and later posts."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import QuerySet

from annotation.corpus.bulk import batches
from annotation.corpus.models import Post
from annotation.corpus.reading import bag_keys, bag_start, day_end, latest_keys
from annotation.exports.dataset.labels import Labelled, labelled_entities
from annotation.exports.dataset.splits import Splits
from annotation.exports.encoding import Columns
from annotation.exports.scope import Row, Scope
from annotation.labeling.labels import PostLabels, post_labels
from annotation.learning.distant.timelines import prevalent_gap
from annotation.learning.examples import prevalent_keys
from annotation.learning.models import Supervision
from annotation.prepared import prepared

HOMOGRAPH_POSTS = 10_000

_POST = {"id": "string", "label": "bool", "label_source": "string"}
_CONTENT = {"created_at": "timestamp[ms, tz=UTC]", "text": "string", "author": "string", "urls": ["string"]}
_ENTITY = {
    "entity": "string",
    "aliases": ["string"],
    "language": "string",
    "homograph": "bool",
    "description": "string",
    "split": "string",
    "cutoff": "date32",
    "burst_day": "date32",
    "emerging": "bool",
    "emerging_source": "string",
    "type": "string",
    "type_source": "string",
    "first_day": "date32",
    "first_day_source": "string",
    "notability": "string",
    "notability_source": "string",
    "coarse_type": "string",
    "campaigns": ["int64"],
    "held_out": "bool",
}


def columns_of(scope: Scope) -> Columns:
    post = _POST if scope.ids_only else _POST | _CONTENT
    return _ENTITY | {"emerging_posts": [post], "prevalent_posts": [post]}


@prepared
def _stored(keys: list[int]) -> QuerySet[Any, Any]:
    return Post.objects.filter(pk__in=keys).values_list("created_at", "pk", "source_id", "text", "author", "urls")


def _posts(scope: Scope, keys: list[int], labels: PostLabels) -> list[Row]:
    """Oldest first. A post that was deleted at its source is kept only for the sake of its label."""
    found = sorted(post for some in batches(keys, 512) for post in _stored(some))
    rows = []
    for created_at, key, source_id, text, author, urls in found:
        label, source = labels.get(key, (None, None))
        if text or source:
            row: Row = {"id": source_id, "label": label, "label_source": source}
            if not scope.ids_only:
                content = {"text": text or None, "author": (text and author) or None, "urls": urls}
                row |= {"created_at": created_at.replace(microsecond=0), **content}
            rows.append(row)
    return rows


class _Periods:
    def __init__(self, scope: Scope) -> None:
        settings = Supervision.of(scope.project)
        self.gap, self.limit = prevalent_gap(settings), settings.contexts

    def keys(self, labelled: Labelled, labels: PostLabels, end: date | None) -> tuple[list[int], list[int]]:
        """Emerging posts, and prevalent posts up to `end`. A homograph's later posts mix its senses."""
        entity, day = labelled.entity, labelled.day
        if entity.homograph:
            return latest_keys(entity, day_end(day), bag_start(entity, day), HOMOGRAPH_POSTS), []
        early = set(bag_keys(entity, day))
        if others := labels.keys() - early:
            judged = entity.mentions.filter(post__in=others, created_at__lt=day_end(day))
            early.update(judged.values_list("post", flat=True))
        has_later = entity.last_seen and entity.last_seen - day >= self.gap
        return list(early), prevalent_keys(entity, day + self.gap, end, self.limit) if has_later else []


def dataset_rows(scope: Scope, splits: Splits, only: str | None = None) -> Iterator[Row]:
    periods = _Periods(scope)
    for batch in labelled_entities(scope):
        chosen = [labelled for labelled in batch if only in (None, splits.place(labelled.day)[0])]
        judged = post_labels(scope.project, [labelled.entity.pk for labelled in chosen])
        for labelled in chosen:
            entity, (split, end) = labelled.entity, splits.place(labelled.day)
            early, late = (
                _posts(scope, keys, judged[entity.pk]) for keys in periods.keys(labelled, judged[entity.pk], end)
            )
            if early:
                yield {
                    "entity": entity.name,
                    "aliases": entity.aliases,
                    "language": scope.project.language,
                    "homograph": entity.homograph,
                    "description": entity.description or None,
                    "split": split,
                    "cutoff": labelled.day,
                    "burst_day": entity.burst_day,
                    **labelled.labels,
                    "emerging_posts": early,
                    "prevalent_posts": late,
                }
