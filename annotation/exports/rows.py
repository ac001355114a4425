"""The rows of each export. They are read in batches, so memory stays flat and no transaction stays open."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from annotation.corpus.bulk import batches
from annotation.corpus.models import Post
from annotation.entities.sheets import sheets
from annotation.labeling.models import Answer, Assignment, Purpose
from annotation.projects.models import Project

Row = dict[str, Any]

_BATCH = 2000
FIELDS = {
    "posts": ["id", "created_at", "text", "author", "urls", "lang", "repost_of"],
    "entities": [
        "name",
        "aliases",
        "homograph",
        "as_of",
        "cutoff",
        "burst_day",
        "posts",
        "description",
        "emerging",
        "type",
        "first_day",
        "verdicts",
        "emerging_score",
        "types",
        "best_type",
        "first_days",
    ],
    "answers": [
        "campaign",
        "campaign_name",
        "kind",
        "item",
        "entity",
        "post",
        "purpose",
        "audit",
        "annotator",
        "revision",
        "move",
        "label",
        "marked",
        "skip_reason",
        "note",
        "flag",
        "late",
        "counted",
        "verdict",
        "shown_posts",
        "order",
        "suggestion",
        "days_read",
        "guideline_version",
        "seconds",
        "created_at",
    ],
}


@dataclass(frozen=True)
class Scope:
    project: Project
    names: bool = False  # usernames instead of pseudonyms
    history: bool = False  # every revision, not only each person's latest


def _in_batches(rows: QuerySet, key: Any = lambda row: row[0]) -> Iterator[list[Any]]:
    after = 0
    while batch := list(rows.filter(pk__gt=after).order_by("pk")[:_BATCH]):
        yield batch
        after = key(batch[-1])


def _stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")[:-6] + "Z"


def posts(scope: Scope) -> Iterator[Row]:
    stored = scope.project.posts.values_list(
        "pk", "source_id", "created_at", "text", "author", "urls", "lang", "repost_of"
    )
    for batch in _in_batches(stored):
        for _, source_id, created_at, text, author, urls, lang, repost_of in batch:
            yield {
                "id": source_id,
                "created_at": _stamp(created_at),
                "text": text,
                "author": author or None,
                "urls": urls,
                "lang": lang or scope.project.language,
                "repost_of": repost_of or None,
            }


def entities(scope: Scope) -> Iterator[Row]:
    stored = scope.project.entities.current().select_related("prediction").defer("prediction__post_scores")
    for batch in _in_batches(stored, lambda entity: entity.pk):
        yield from (sheet.as_row() for sheet in sheets(scope.project, batch, None))


_ANSWER_COLUMNS = {
    "id": "pk",
    "campaign": "item__campaign",
    "campaign_name": "item__campaign__name",
    "kind": "item__campaign__kind",
    "entity": "item__entity__name",
    "post": "item__post__source_id",
    "purpose": "item__purpose",
    "audit": "item__audit",
    "verdict": "item__verdict",
    "username": "user__username",
    "simulated": "user__simulated",
    **{
        field: field
        for field in [
            "item",
            "user",
            "revision",
            "move",
            "label",
            "marked",
            "skip_reason",
            "note",
            "flag",
            "late",
            "shown",
            "suggestion",
            "guideline_version",
            "seconds",
            "created_at",
        ]
    },
}


def answers(scope: Scope) -> Iterator[Row]:
    stored = Answer.objects.filter(item__campaign__project=scope.project).values_list(*_ANSWER_COLUMNS.values())
    pseudonyms: dict[int, int] = {}
    for batch in _in_batches(stored):
        rows = [dict(zip(_ANSWER_COLUMNS, values, strict=True)) for values in batch]
        standing = list(
            Assignment.objects.filter(item__in={row["item"] for row in rows}).values_list("latest", "independent")
        )
        latest, counted = {pair[0] for pair in standing}, {pair[1] for pair in standing}
        post_ids = _source_ids({key for row in rows for key in row["shown"].get("posts", ())})
        for row in rows:
            number = pseudonyms.setdefault(row["user"], len(pseudonyms) + 1)
            if not (scope.history or row["id"] in latest or row["id"] in counted):
                continue
            pseudonym = f"{'simulated' if row['simulated'] else 'annotator'}-{number}"
            row |= {
                "annotator": row["username"] if scope.names else pseudonym,
                "marked": [post_ids[key] for key in row["marked"]],
                "counted": row["id"] in counted and row["purpose"] == Purpose.REGULAR,
                "shown_posts": [post_ids[key] for key in row["shown"].get("posts", ())],
                "order": row["shown"].get("order"),
                "days_read": row["shown"].get("read", []),
                "created_at": _stamp(row["created_at"]),
            }
            yield {field: None if row[field] == "" else row[field] for field in FIELDS["answers"]}


def _source_ids(keys: set[int]) -> dict[int, str]:
    found = (Post.objects.filter(pk__in=some).values_list("pk", "source_id") for some in batches(keys, 5000))
    return {key: source_id for rows in found for key, source_id in rows}


EXPORTS = {"posts": posts, "entities": entities, "answers": answers}
