"""The cells of a CSV or TSV file."""

import csv
from collections import deque
from collections.abc import Iterator

from annotation.files.rows import LINE_LIMIT, BadRowError

DELIMITERS = ",;\t|"

Cells = Iterator[tuple[int, list[str] | BadRowError]]

csv.field_size_limit(LINE_LIMIT)


def cells_of_line(line: str, delimiter: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def cells_of_lines(lines: Iterator[str], number: int, delimiter: str, width: int) -> Cells:
    """After a stray quote, reading resumes on the next line, so that it swallows no other row."""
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
                yield number, list(map(str.strip, cells))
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
