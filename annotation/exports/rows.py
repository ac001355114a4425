"""The exports that are one table."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import NamedTuple

import orjson
from django.db.models import TextField
from django.db.models.functions import Cast

from annotation.entities.sheets import ROW_FIELDS, sheets
from annotation.exports.answers import FIELDS as ANSWER_FIELDS
from annotation.exports.answers import answers
from annotation.exports.scope import Row, Scope, in_batches, stamp
from annotation.radar import missing


class Table(NamedTuple):
    fields: Sequence[str]
    rows: Callable[[Scope], Iterator[Row]]


def posts(scope: Scope) -> Iterator[Row]:
    time_text, urls_text = Cast("created_at", TextField()), Cast("urls", TextField())
    stored = scope.project.posts.values_list(
        "pk", "source_id", time_text, "text", "author", urls_text, "lang", "repost_of"
    )
    for batch in in_batches(stored, itemgetter(0)):
        for _, source_id, created_at, text, author, urls, lang, repost_of in batch:
            yield {
                "id": source_id,
                "created_at": stamp(created_at),
                "text": text,
                "author": author or None,
                "urls": orjson.loads(urls),
                "lang": lang or scope.project.language,
                "repost_of": repost_of or None,
            }


def entities(scope: Scope) -> Iterator[Row]:
    stored = scope.project.entities.current().select_related("prediction").defer("prediction__post_scores")
    for batch in in_batches(stored, attrgetter("pk")):
        yield from (sheet.as_row() for sheet in sheets(scope.project, batch, scope.viewer))


def missing_entities(scope: Scope) -> Iterator[Row]:
    withheld = scope.project.entities.filter(pk__in=scope.withheld_items().values("subject"))
    names = set(withheld.values_list("name", flat=True))
    return (row for row in missing.rows(scope.project) if row["name"] not in names)


TABLES = {
    "posts": Table(("id", "created_at", "text", "author", "urls", "lang", "repost_of"), posts),
    "entities": Table(ROW_FIELDS, entities),
    "answers": Table(ANSWER_FIELDS, answers),
    "missing": Table(missing.FIELDS, missing_entities),
}
