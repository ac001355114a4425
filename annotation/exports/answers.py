"""A row for each answer, oldest first."""

from collections.abc import Collection, Iterator
from typing import Any

import orjson
from django.db import connection
from django.db.models import F, FilteredRelation, IntegerField, Max, Min, Q, TextField, Value
from django.db.models.functions import Cast

from annotation.corpus.models import Post
from annotation.exports.scope import BATCH, Row, Scope, stamp
from annotation.labeling.models import Answer, Purpose

FIELDS = (
    *("campaign", "campaign_name", "kind", "item", "entity", "post", "purpose", "audit", "picked", "annotator"),
    *("revision", "move", "label", "marked", "skip_reason", "note", "flag", "late", "counted", "tiebreak"),
    *("second_round", "verdict", "shown_posts", "order", "suggestion", "days_read", "guideline_version", "seconds"),
    "created_at",
)
# The stored value of each field. Those that need more work are replaced in `_rows`.
_COLUMNS: dict[str, Any] = {field: field for field in FIELDS} | {
    **{field: f"item__{field}" for field in ("campaign", "purpose", "audit", "picked", "verdict")},
    "campaign_name": "item__campaign__name",
    "kind": "item__campaign__kind",
    "entity": "item__entity__name",
    "post": "item__post__source_id",
    "annotator": "user",
    "marked": Cast("marked", TextField()),
    "counted": Q(own__independent=F("pk"), own__tiebreak=False, item__purpose=Purpose.REGULAR),
    "tiebreak": Q(own__independent=F("pk"), own__tiebreak=True),
    "second_round": Q(own__second=F("pk")),
    "shown_posts": Cast("shown", TextField()),
    "order": Value(None, TextField()),
    "days_read": Value(None, IntegerField()),
    "created_at": Cast("created_at", TextField()),
}
# The answers to one item list the same posts, and seldom lie far apart.
_REMEMBERED_POSTS = 150_000
_ITEM, _MARKED, _SHOWN = map(FIELDS.index, ("item", "marked", "shown_posts"))


def _stored(scope: Scope, keys: range) -> list[tuple]:
    """Straight from the cursor: the ORM's work for each row would cost more than all the rest."""
    own = FilteredRelation("item__assignments", condition=Q(item__assignments__user=F("user")))
    # With "+ 0" the database cannot start from the project, which would make every batch read all its answers.
    rows = Answer.objects.alias(own=own, project=F("item__campaign__project") + 0).filter(
        pk__gte=keys.start, pk__lt=keys.stop, project=scope.project.pk
    )
    if not scope.history:
        rows = rows.filter(Q(pk=F("own__latest")) | Q(pk=F("own__independent")) | Q(pk=F("own__second")))
    with connection.cursor() as cursor:
        cursor.execute(*rows.order_by("pk").values_list(*_COLUMNS.values()).query.sql_with_params())
        stored = cursor.fetchall()
    if scope.viewer is None:
        return stored
    withheld = scope.withheld_items().filter(pk__in={values[_ITEM] for values in stored})
    hidden = set(withheld.values_list("pk", flat=True))
    return [values for values in stored if values[_ITEM] not in hidden]


def _source_ids(keys: Collection[int]) -> dict[int, str]:
    """An answer lists many posts. They go and come back as one value, since a row for each would double the cost."""
    listed, table = orjson.dumps(sorted(keys)).decode(), Post._meta.db_table
    if connection.vendor == "postgresql":
        listed = f"{{{listed[1:-1]}}}"
        # The subquery forces index look-ups, where the planner would read all posts for every batch.
        source_id = f"(SELECT source_id FROM {table} WHERE id = wanted)"
        sql = f"SELECT json_agg(wanted)::text, json_agg({source_id})::text FROM unnest(%s::bigint[]) wanted"
    else:
        joined = f"json_each(%s) CROSS JOIN {table} post ON post.id = value"
        sql = f"SELECT json_group_array(post.id), json_group_array(source_id) FROM {joined}"
    with connection.cursor() as cursor:
        cursor.execute(sql, [listed])
        return dict(zip(*(orjson.loads(column or "[]") for column in cursor.fetchone()), strict=True))


def _rows(stored: list[tuple], annotators: dict[int, str], known: dict[int, str]) -> Iterator[Row]:
    # The JSON is parsed twice, because keeping a batch of it makes the garbage collector run, which costs more.
    posts: set[int] = set()
    for values in stored:
        posts.update(orjson.loads(values[_SHOWN]).get("posts", ()), orjson.loads(values[_MARKED]))
    if len(known) > _REMEMBERED_POSTS:
        known.clear()
    known |= _source_ids(posts.difference(known))
    id_of = known.get
    for values in stored:
        row, shown = dict(zip(FIELDS, values, strict=True)), orjson.loads(values[_SHOWN])
        row["annotator"], row["created_at"] = annotators[row["annotator"]], stamp(row["created_at"])
        row["marked"] = list(map(id_of, orjson.loads(row["marked"])))
        row["shown_posts"] = list(map(id_of, shown.get("posts", ())))
        row["order"], row["days_read"] = shown.get("order"), shown.get("read", [])
        for field in ("counted", "tiebreak", "second_round"):
            row[field] = bool(row[field])
        for field in ("label", "skip_reason", "note", "verdict", "suggestion"):
            row[field] = row[field] or None
        yield row


def answers(scope: Scope) -> Iterator[Row]:
    span = Answer.objects.filter(item__campaign__project=scope.project).aggregate(first=Min("pk"), last=Max("pk"))
    if span["first"] is None:
        return
    annotators, keys = scope.annotators(), range(span["first"], span["last"] + 1)
    known: dict[int, str] = {}
    for start in range(0, len(keys), BATCH):
        yield from _rows(_stored(scope, keys[start : start + BATCH]), annotators, known)
