"""One streaming reader for every JSONL or CSV table, plain or gzip."""

import csv
import gzip
import io
import json
import re
import zlib
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from typing import IO, Any

import orjson

from annotation.errors import RefusalError
from annotation.files.spreadsheet import unguard
from modeling.text import fold

LINE_LIMIT = 1_000_000
_HEADER_WITHIN = 50
_DELIMITERS = ",;\t|"
_UNDECODED = re.compile("[\udc80-\udcff]")
_ENCODING_ADVICE = "Save the file as UTF-8, or name its encoding (--encoding), such as utf-16, cp932 or cp1252."

csv.field_size_limit(LINE_LIMIT)

Row = dict[str, Any]


class BadRowError(ValueError):
    """One row cannot be used. The others still can."""


@dataclass(frozen=True)
class Columns:
    """The fields that a reader wants, each with the other headings that people give it, most fitting first."""

    headings: tuple[tuple[str, ...], ...]
    required: tuple[str, ...]


@lru_cache(maxsize=256)
def _locate(columns: Columns, found: tuple[str, ...]) -> Mapping[str, str]:
    """Map each wanted field to the heading in `found` that holds it."""
    plain = {_plain(heading): heading for heading in reversed(found)}
    located = {}
    for headings in columns.headings:
        if match := next((plain[name] for name in map(_plain, headings) if name in plain), None):
            located[headings[0]] = match
    return located


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


def read_table(source: IO[bytes], columns: Columns, encoding: str = "utf-8") -> Iterator[tuple[int, Row | BadRowError]]:
    """Yield each line number with its row, keyed by field, or with the reason that it is unreadable."""
    lines = _lines(source, encoding)
    head = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for line in head):
        raise RefusalError("The file is empty.", "unreadable")
    opens_with_json = next(line for line in head if line.strip()).lstrip().startswith("{")
    if not opens_with_json and (header := _find_header(head, columns)):
        start, delimiter, headings = header
        yield from _csv_rows(chain(head[start:], lines), start + 1, delimiter, headings, columns)
    elif _is_json_lines(head):
        yield from _json_rows(chain(head, lines), columns)
    else:
        raise RefusalError(_explain_unknown_format("".join(head), columns), "unreadable")


def _lines(source: IO[bytes], encoding: str) -> Iterator[str]:
    buffered = io.BufferedReader(source)  # type: ignore[type-var]
    binary = gzip.GzipFile(fileobj=buffered) if buffered.peek(2).startswith(b"\x1f\x8b") else buffered
    try:
        # Undecodable bytes are kept as surrogates, so that they spoil one row and not the file.
        text = io.TextIOWrapper(binary, encoding, errors="surrogateescape", newline="")
    except LookupError:
        raise RefusalError(f"There is no encoding called {encoding!r}.", "unreadable") from None
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, LINE_LIMIT + 1), ""), 1):
            if len(line) > LINE_LIMIT:
                raise RefusalError(f"Line {number} is over the limit of {LINE_LIMIT:,} characters.", "too_large")
            yield line.removeprefix("\ufeff")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise RefusalError(f"The gzip file is damaged after line {number}: {error}.", "unreadable") from None
    except UnicodeError:
        raise RefusalError(f"The file is not {encoding} text. {_ENCODING_ADVICE}", "unreadable") from None


def _is_json_lines(head: Sequence[str]) -> bool:
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in map(str.lstrip, head)) and not any(
        line.rstrip() in ("[", "{") for line in head[:2]
    )


def _explain_unknown_format(start: str, columns: Columns) -> str:
    if start.startswith("PK"):
        return "This is a zip or Excel file. Save the table as CSV or JSON Lines."
    if "\0" in start or _UNDECODED.search(start):
        return f"The file cannot be read in this encoding. {_ENCODING_ADVICE}"
    if start.lstrip()[:1] in "[{":
        return "This is one JSON document. Save it as JSON Lines: one object on each line."
    return f"No header was found in the first {_HEADER_WITHIN} lines. It must name: {', '.join(columns.required)}."


def _undecodable(text: str) -> BadRowError | None:
    if not text.isascii() and _UNDECODED.search(text):
        return BadRowError(f"it cannot be read in this encoding. {_ENCODING_ADVICE}")
    return None


def _json_rows(lines: Iterator[str], columns: Columns) -> Iterator[tuple[int, Row | BadRowError]]:
    for number, line in enumerate(lines, 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if line.isspace() or not line:
                continue
            value = _undecodable(line) or _lenient_json(line)
        if isinstance(value, dict):
            yield number, {field: value[key] for field, key in _locate(columns, tuple(value)).items()}
        else:
            yield number, value if isinstance(value, BadRowError) else BadRowError("it is not a JSON object")


def _lenient_json(line: str) -> Any:
    """orjson refuses what collectors really write: half an emoji in a cut-off post, and NaN for a missing value."""
    try:
        value = json.loads(line, parse_constant=lambda name: None, strict=False)
        return orjson.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        return BadRowError(f"it is not valid JSON ({getattr(error, 'msg', 'nested too deeply')})")


def _find_header(head: Sequence[str], columns: Columns) -> tuple[int, str, list[str]] | None:
    """The line that names the most fields, which lets a title stand above it."""
    best, most = None, (0, 0)
    for number, line in enumerate(head, 1):
        for delimiter in _DELIMITERS:
            headings = [
                cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            located = _locate(columns, tuple(headings))
            if located.keys() >= set(columns.required) and (len(located), len(headings)) > most:
                best, most = (number, delimiter, headings), (len(located), len(headings))
    return best


def _csv_rows(
    lines: Iterator[str], first_number: int, delimiter: str, headings: list[str], columns: Columns
) -> Iterator[tuple[int, Row | BadRowError]]:
    located = _locate(columns, tuple(headings))
    if twice := [heading for heading in located.values() if headings.count(heading) > 1]:
        raise RefusalError(f"The header has more than one column called {twice[0]!r}.", "unreadable")
    places = {field: headings.index(heading) for field, heading in located.items()}
    for number, cells in _records(lines, first_number, delimiter, len(headings)):
        if isinstance(cells, BadRowError):
            yield number, cells
        elif not any(cells) or cells == headings:
            continue
        elif any(cells[len(headings) :]):
            yield number, BadRowError(f"it has {len(cells)} cells, and the header {len(headings)}")
        else:
            row = {field: unguard(cells[place]) for field, place in places.items() if place < len(cells)}
            yield number, _undecodable("".join(row.values())) or row


def _records(
    lines: Iterator[str], number: int, delimiter: str, width: int
) -> Iterator[tuple[int, list[str] | BadRowError]]:
    """CSV records. After a stray quote, reading resumes on the next line, so that it swallows no other row."""
    again: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str | None:
        line = again.popleft() if again else next(lines, None)
        if line is not None:
            taken.append(line)
        return line

    while True:
        try:
            for cells in csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True):
                yield number, [cell.strip() for cell in cells]
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            bare = [cell.strip() for cell in taken[0].split(delimiter)]
            # Tab-separated files often have no quoting, so there a quote is part of the text.
            unquoted = delimiter == "\t" and len(bare) == width
            yield number, bare if unquoted else BadRowError("a quotation mark is misplaced or never closed")
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()
