"""Writing many rows at the database's own speed. The ORM's bulk_create is several times slower."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")

LARGE_INDEX = 1_000_000
_COPY_CHUNK = 2**24


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batches_to_write(items: Iterable[T], index_key: Callable[[T], Any], stored: int) -> Iterator[list[T]]:
    """Batches for one transaction each, to join `stored` rows. Making `items` must not use the database."""
    if connection.vendor != "postgresql":
        if stored >= LARGE_INDEX:
            # SQLite writes each page that a transaction touches. In a large index, random keys touch a page each.
            items = (item for many in batches(items, 200_000) for item in sorted(many, key=index_key))
        # Small enough that annotators never wait long for SQLite's one write lock.
        yield from batches(items, 10_000)
        return
    # The server is another process, so the next batch is made while it stores this one.
    remaining = batches(items, 30_000)
    with ThreadPoolExecutor(1) as maker:
        coming: Future[list[T]] = maker.submit(next, remaining, [])
        while batch := coming.result():
            coming = maker.submit(next, remaining, [])
            yield batch


def stored_time(moment: datetime) -> str:
    """A UTC time as Django stores it in SQLite. PostgreSQL reads the same, since its sessions are in UTC."""
    return moment.isoformat(" ")[:-6]


def _copy_cell(value: object) -> str:
    if value is None:
        return "\\N"
    return str(value).replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows of strings, numbers and None, in their order."""
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            data = io.StringIO("".join(["\t".join(map(_copy_cell, row)) + "\n" for row in rows]))
            with connection.wrap_database_errors:
                cursor.copy_expert(f"COPY {target} FROM STDIN", data, _COPY_CHUNK)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)


def insert_records(model: type[models.Model], records: Sequence[Mapping[str, Any]]) -> None:
    """As `insert_rows`, for rows that all name the same columns. The other columns get their defaults."""
    if records:
        rest = [field for field in model._meta.fields if field.attname not in records[0] and not field.primary_key]
        defaults = [field.get_default() for field in rest]
        stored = [json.dumps(value) if isinstance(value, list | dict) else value for value in defaults]
        columns = [*records[0], *(field.attname for field in rest)]
        insert_rows(model, columns, [(*record.values(), *stored) for record in records])


def values_present(model: type[models.Model], owner: str, owner_id: int, column: str, values: list[str]) -> set[str]:
    """Those of `values` that `column` already holds, among the rows whose `owner` column is `owner_id`."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # Only the index on both columns gives this order, whatever stale statistics say during an import.
            pair = f"{owner}, {column}"
            nearest = f"SELECT {pair} FROM {table} WHERE ({pair}) >= (%s, wanted) ORDER BY {pair} LIMIT 1"
            cursor.execute(
                f"SELECT wanted FROM unnest(%s::text[]) wanted, LATERAL ({nearest}) one WHERE ({pair}) = (%s, wanted)",
                [values, owner_id, owner_id],
            )
        else:
            places = ", ".join(["%s"] * len(values))
            cursor.execute(
                f"SELECT {column} FROM {table} WHERE {owner} = %s AND {column} IN ({places})", [owner_id, *values]
            )
        return {value for (value,) in cursor.fetchall()}
