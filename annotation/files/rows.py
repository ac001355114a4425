"""What the readers give, and the limits that they keep to."""

from collections.abc import Iterator
from typing import Any

from annotation.errors import RefusalError

FILE_LIMIT = 4 * 2**30
UNPACKED_LIMIT = 100 * 2**30
PACKING_RATIO_LIMIT = 300
LINE_LIMIT = 10_000_000
# Of what must be in memory at once: one value of a JSON document, a feed, or a workbook once unpacked.
DOCUMENT_LIMIT = 200_000_000
CELL_LIMIT = 20_000_000
# The header, the format and the columns are told from this many lines or records.
HEAD = 50

Row = dict[str, Any]


class BadRowError(ValueError):
    """One row cannot be used. The others still can."""


Rows = Iterator[tuple[int, Row | BadRowError]]


def unreadable(message: str) -> RefusalError:
    return RefusalError(message, "unreadable")


def too_large(subject: str, limit: int, unit: str) -> RefusalError:
    return RefusalError(f"{subject} is over the limit of {limit:,} {unit}.", "too_large")
