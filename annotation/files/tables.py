"""One streaming reader for every table: its rows, keyed by the fields that the caller wants."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from annotation.files.columns import Columns
from annotation.files.opening import Table, tables_in
from annotation.files.packing import unpack
from annotation.files.rows import BadRowError, Row, Rows, unreadable

__all__ = ["BadRowError", "Columns", "Row", "read_table"]

_LISTED_HEADINGS = 20
_LONG_NUMBER = re.compile(r"\d{15}(\d+)")
# Real ids end in this many zeros once in ten thousand files.
_TELLING_ZEROS = 4


def read_table(source: IO[bytes], columns: Columns, encoding: str = "utf-8") -> Rows:
    """Yield each line number with its row, keyed by field, or with the reason that it is unreadable."""
    for part in unpack(source):
        for table in tables_in(part, columns, encoding):
            yield from rows_of(unwrapped(table, columns), columns)


def unwrapped(table: Table, columns: Columns) -> Table:
    """JSON such as {"posts": [...]} stands for its one list of objects."""
    lists = [key for record in table.first[:1] for key, value in record.items() if _holds_objects(value)]
    if len(lists) != 1 or not columns.missing(table.headings):
        return table
    return Table(table.name, _elements(table.records, lists[0]))


def _holds_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(element, dict) for element in value)


def _elements(records: Rows, key: str) -> Iterator[tuple[int, Row | BadRowError]]:
    for line, record in records:
        elements = record[key] if isinstance(record, dict) and _holds_objects(record.get(key)) else [record]
        yield from ((line, element) for element in elements)


def rows_of(table: Table, columns: Columns) -> Rows:
    _check(table, columns)
    # Each line of JSON has keys of its own, but few files have many sets of them.
    pairs_for = lru_cache(maxsize=256)(lambda headings: tuple(columns.locate(headings).items()))
    for line, record in table.records:
        if isinstance(record, dict):
            record = {field: record[heading] for field, heading in pairs_for(tuple(record))}
        yield line, record


def respelt(table: Table, columns: Columns) -> Rows:
    """The whole records, with the fields of `columns` also under their own names."""
    _check(table, columns)
    others = [(field, heading) for field, heading in columns.locate(table.headings).items() if field != heading]
    for line, record in table.records:
        if isinstance(record, dict):
            record.update((field, record[heading]) for field, heading in others if heading in record)
        yield line, record


def _check(table: Table, columns: Columns) -> None:
    if table.headings and (missing := columns.missing(table.headings)):
        found = ", ".join(repr(heading[:40]) for heading in table.headings[:_LISTED_HEADINGS])
        raise unreadable(
            f"No column was found for {' and '.join(missing)}. The file has: {found}. "
            f"Rename a column, or choose one (--column {missing[0]}=HEADING)."
        )
    if table.header is None:
        return
    for field, heading in columns.locate(table.headings).items():
        if table.header.count(heading) > 1:
            raise unreadable(f"The header has more than one column called {heading!r}.")
        if field in columns.ids:
            _check_rounding(table, heading)


def _check_rounding(table: Table, heading: str) -> None:
    """A spreadsheet keeps 15 digits and writes zeros for the rest. One id cannot show that, but a column does."""
    numbers = dict.fromkeys(record.get(heading, "") for record in table.first)
    long = [found for number in numbers if (found := _LONG_NUMBER.fullmatch(number))]
    tails = "".join(found[1] for found in long)
    if len(tails) >= _TELLING_ZEROS and not tails.strip("0"):
        raise unreadable(
            f"The ids in {heading!r}, such as {long[0][0]}, have been rounded to 15 digits, as spreadsheets do. "
            "Import the original file, or open it with that column as text and save it again."
        )
