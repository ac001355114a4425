"""Writing CSV that a spreadsheet shows as text and never runs."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

import orjson

# Apostrophes already in front count too, which makes the guard reversible.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _cell(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    return orjson.dumps(value).decode() if isinstance(value, bool | list | dict) else value


class _Echo:
    def write(self, line: str) -> str:
        return line


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """One line for each row. Numbers stay numbers; lists and objects become JSON."""
    writer = csv.writer(_Echo())
    return (writer.writerow(map(_cell, row)) for row in rows)
