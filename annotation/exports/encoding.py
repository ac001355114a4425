"""Rows as a stream of bytes. No format holds more than one chunk in memory."""

import io
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

import orjson

from annotation.corpus.bulk import batches
from annotation.exports.scope import Row
from annotation.files.spreadsheet import csv_lines

Chunks = Iterator[bytes]
# A column is the name of an Arrow type, a list with the one column that it repeats, or a mapping of columns.
Columns = Mapping[str, Any]

_ROWS_PER_CHUNK = 100
_JSON_LINE = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z


class _Spool(io.RawIOBase):
    """A file for writers that push, from which a generator pulls."""

    def __init__(self) -> None:
        self._written: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._written.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        written, self._written = self._written, []
        return b"".join(written)


def as_jsonl(rows: Iterable[Row]) -> Chunks:
    return map(b"".join, batches((orjson.dumps(row, option=_JSON_LINE) for row in rows), _ROWS_PER_CHUNK))


def as_csv(rows: Iterable[Row], fields: Sequence[str]) -> Chunks:
    lines = csv_lines(chain([fields], map(itemgetter(*fields), rows)))
    return ("".join(some).encode() for some in batches(lines, _ROWS_PER_CHUNK))


def as_parquet(rows: Iterable[Row], columns: Columns) -> Chunks:
    import pyarrow as pa  # It is large, and a web process seldom needs it.
    from pyarrow.parquet import ParquetWriter

    def arrow_type(column: Any) -> Any:
        if isinstance(column, list):
            return pa.list_(arrow_type(column[0]))
        if isinstance(column, Mapping):
            return pa.struct({name: arrow_type(inner) for name, inner in column.items()})
        return pa.timestamp("ms", "UTC") if column.startswith("timestamp") else pa.type_for_alias(column)

    schema, spool = pa.schema(arrow_type(columns)), _Spool()
    with ParquetWriter(spool, schema) as writer:
        for some in batches(rows, _ROWS_PER_CHUNK):
            writer.write_table(pa.Table.from_pylist(some, schema))
            yield spool.take()
    yield spool.take()


def as_zip(files: Iterable[tuple[str, Chunks]]) -> Chunks:
    spool = _Spool()
    with zipfile.ZipFile(spool, "w") as archive:
        for name, chunks in files:
            entry = zipfile.ZipInfo(name, time.gmtime()[:6])
            entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o100644 << 16
            with archive.open(entry, "w", force_zip64=True) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield spool.take()
    yield spool.take()
