"""A row for each answer, oldest first."""

from collections.abc import Collection, Iterator
from itertools import chain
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
# The stored value of each field. Those that need more work are replaced in `answers`.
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
_OPTIONAL = ("label", "skip_reason", "note", "verdict", "suggestion")


def _stored(scope: Scope, keys: range) -> list[Row]:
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
        return [dict(zip(FIELDS, values, strict=True)) for values in cursor.fetchall()]


def _source_ids(keys: Collection[int]) -> dict[int, str]:
    """The keys travel as one parameter: there can be more than a database takes, and parsing them is slow."""
    if connection.vendor == "postgresql":
        wanted, brackets = "= ANY(%s::bigint[])", "{%s}"
    else:
        wanted, brackets = "IN (SELECT value FROM json_each(%s))", "[%s]"
    listed = brackets % orjson.dumps(sorted(keys)).decode()[1:-1]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id, source_id FROM {Post._meta.db_table} WHERE id {wanted}", [listed])
        return dict(cursor.fetchall())


def answers(scope: Scope) -> Iterator[Row]:
    span = Answer.objects.filter(item__campaign__project=scope.project).aggregate(first=Min("pk"), last=Max("pk"))
    if span["first"] is None:
        return
    annotators, keys = scope.annotators(), range(span["first"], span["last"] + 1)
    for start in range(0, len(keys), BATCH):
        rows = _stored(scope, keys[start : start + BATCH])
        if scope.viewer:
            withheld = scope.withheld_items().filter(pk__in={row["item"] for row in rows})
            hidden = set(withheld.values_list("pk", flat=True))
            rows = [row for row in rows if row["item"] not in hidden]
        shown = [orjson.loads(row["shown_posts"]) for row in rows]
        marked = [orjson.loads(row["marked"]) for row in rows]
        id_of = _source_ids(set(chain(*marked, *(seen.get("posts", ()) for seen in shown)))).get
        for row, seen, marks in zip(rows, shown, marked, strict=True):
            row["annotator"] = annotators[row["annotator"]]
            row["marked"] = list(map(id_of, marks))
            for field in ("counted", "tiebreak", "second_round"):
                row[field] = bool(row[field])
            row["shown_posts"] = list(map(id_of, seen.get("posts", ())))
            row["order"], row["days_read"] = seen.get("order"), seen.get("read", [])
            row["created_at"] = stamp(row["created_at"])
            for field in _OPTIONAL:
                row[field] = row[field] or None
            yield row
