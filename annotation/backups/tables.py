"""A table's rows as lines of JSON, and back.

Models come from the migrations that the backup names, so a later release reads a backup as it was written.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any
from uuid import UUID

import orjson
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from annotation.corpus.bulk import insert_rows
from annotation.statements import execute

Table = type[Model]
Migrations = Sequence[tuple[str, str]]

_ROWS_A_LINE = 2000
# By type of field. Other values are the same in JSON and in both databases; a JSON column travels as its text.
_PORTABLE: dict[str, Callable[[Any], str]] = {
    "DateTimeField": lambda moment: moment.replace(tzinfo=None).isoformat(" "),
    "UUIDField": lambda value: UUID(str(value)).hex,
    "BinaryField": lambda value: value.hex(),
}


def tables_after(migrations: Migrations) -> list[Table]:
    return MigrationLoader(None).project_state(list(migrations)).apps.get_models(include_auto_created=True)


def columns_of(table: Table) -> list[str]:
    return [str(field.column) for field in table._meta.fields]


def _convert(table: Table, rows: list[Any], converters: dict[str, Callable[[Any], Any]]) -> list[Any]:
    for place, field in enumerate(table._meta.fields):
        if convert := converters.get(field.get_internal_type()):
            for row in rows:
                row[place] = None if row[place] is None else convert(row[place])
    return rows


def dump(table: Table) -> Iterator[tuple[int, bytes]]:
    """Yield each line with the number of rows in it."""
    quote, columns = connection.ops.quote_name, columns_of(table)
    select = f"SELECT {', '.join(map(quote, columns))} FROM {table._meta.db_table}"
    key = str(table._meta.pk.column)
    page = f"ORDER BY {quote(key)} LIMIT {_ROWS_A_LINE}"
    rows = execute(f"{select} {page}")
    while rows:
        portable = _convert(table, list(map(list, rows)), _PORTABLE)
        yield len(rows), orjson.dumps(portable, option=orjson.OPT_APPEND_NEWLINE)
        rows = execute(f"{select} WHERE {quote(key)} > %s {page}", rows[-1][columns.index(key)])


def load(table: Table, columns: Sequence[str], line: bytes) -> int:
    as_binary = "\\x{}".format if connection.vendor == "postgresql" else bytes.fromhex
    rows = _convert(table, orjson.loads(line), {"BinaryField": as_binary})
    insert_rows(table, columns, rows)
    return len(rows)


def last_key(table: Table) -> int | None:
    """The last key that was given out. Its row may be gone, but keys serve as watermarks and must not come again."""
    if table._meta.auto_field is None:
        return None
    if connection.vendor == "postgresql":
        sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id')::regclass)"
    else:
        sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
    return execute(sql, table._meta.db_table)[0][0]


def continue_after(table: Table, key: int) -> None:
    name = table._meta.db_table
    if connection.vendor == "postgresql":
        execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", name, key)
    else:
        execute("DELETE FROM sqlite_sequence WHERE name = %s", name)
        execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", name, key)
