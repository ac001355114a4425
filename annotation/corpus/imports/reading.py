"""Reading a file with the user's options, for an import or for its preview."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC
from pathlib import Path
from typing import IO, Any, TypeVar
from zoneinfo import ZoneInfo

from django.core.files.storage import default_storage

from annotation.errors import RefusalError
from annotation.files.columns import Columns
from annotation.files.packing import nothing_beside, unpack
from annotation.files.rows import FILE_LIMIT, BadRowError, Row, too_large
from annotation.files.values import DateStyle
from annotation.formats.choosing import TABLE, Format, Reading, readings

T = TypeVar("T")

_SMALL = 2**16


def date_style(options: Mapping[str, Any]) -> DateStyle:
    zone = options.get("timezone")
    return DateStyle(ZoneInfo(zone) if zone else UTC, options.get("date_order") or None)


def check_file_size(size: int) -> None:
    if size > FILE_LIMIT:
        raise too_large("The file", FILE_LIMIT // 2**30, "GB. Compress it, or split it")


@contextmanager
def opened(options: Mapping[str, Any]) -> Iterator[tuple[IO[bytes], Callable[[], float]]]:
    """The file that `upload` or `path` names, and a function that tells what share of it has been read."""
    with default_storage.open(options["upload"]) if "upload" in options else Path(options["path"]).open("rb") as file:
        size = 0  # of a pipe
        if file.seekable():
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
        check_file_size(size)
        yield file, lambda: file.tell() / size if size else 0


def read(
    file: IO[bytes], options: Mapping[str, Any], columns: Columns, formats: Mapping[str, Format]
) -> Iterator[Reading]:
    named = options.get("format") or ""
    if named not in ("", TABLE, *formats):
        raise RefusalError(f"The format must be one of: {', '.join((TABLE, *formats))}.")
    columns = columns.choose(options.get("columns") or {})

    def beside(name: str) -> bytes:
        neighbour = Path(options["path"]).with_name(name)
        return neighbour.read_bytes() if neighbour.is_file() and neighbour.stat().st_size < _SMALL else b""

    for part in unpack(file, beside if "path" in options else nothing_beside):
        yield from readings(part, columns, formats, named, options.get("encoding") or "utf-8")


def parsed(reading: Reading, parse: Callable[[Row], T]) -> Iterator[tuple[int, T | BadRowError]]:
    """Each row's line, with what `parse` makes of it or with the reason that it cannot be used."""
    for line, row in reading.rows():
        try:
            yield line, row if isinstance(row, BadRowError) else parse(row)
        except BadRowError as problem:
            yield line, problem
        except RefusalError as refusal:
            yield line, BadRowError(str(refusal))


def problem_at(reading: Reading, line: int, error: BadRowError) -> dict[str, Any]:
    return {"line": line, "cause": f"{error} (in {reading.name!r})" if reading.name else str(error)}
