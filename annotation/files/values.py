"""Turning a cell into a value. Nothing ambiguous is guessed."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from annotation.files.dates import DateError, read_moment
from annotation.files.rows import BadRowError, Row
from modeling.text import fold

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "はい"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "いいえ"), False),
}
# PostgreSQL stores neither NUL nor half an emoji, and both databases must hold the same text.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+e\+?\d+|\de\+\d+|\d{16,}\.0", re.IGNORECASE)
# pandas writes a column of whole numbers so if it has an empty cell.
_WHOLE_NUMBER = re.compile(r"\d+\.0")
_YEARS = range(1900, 2200)


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def text_of(row: Row, field: str, *, required: bool = False, limit: int = 2000) -> str:
    value = row.get(field)
    if value is None:
        value = ""
    elif type(value) is not str:
        if isinstance(value, list | dict | bool):
            raise BadRowError(f"{field} must be text")
        value = str(value)
    if required and (not value or value.isspace()):
        raise BadRowError(f"{field} is missing")
    if len(value) > limit:
        raise BadRowError(f"{field} is over the limit of {limit:,} characters")
    return value if value.isascii() and "\0" not in value else storable(value)


def id_of(row: Row, field: str) -> str:
    value = text_of(row, field, limit=500).strip()
    if "." in value or "+" in value or "," in value:
        if _ROUNDED_NUMBER.fullmatch(value):
            raise BadRowError(f"{field} {value} has been rounded, as spreadsheets do to long numbers; save it as text")
        if _WHOLE_NUMBER.fullmatch(value):
            return value[:-2]
    return value


def truth_of(row: Row, field: str) -> bool | None:
    value = row.get(field)
    word = "" if value is None else "?" if isinstance(value, list | dict) else fold(str(value))
    if word and word not in _TRUTHS:
        raise BadRowError(f"{field} must be true or false, not {word[:100]!r}")
    return _TRUTHS.get(word)


def list_of(row: Row, field: str, separator: str) -> list[str]:
    """A JSON list, or text whose parts are divided by the pattern `separator`."""
    value = row.get(field)
    if not isinstance(value, list):
        text = text_of(row, field, limit=100_000).strip()
        try:
            value = json.loads(text) if text.startswith("[") else re.split(separator, text)
        except (ValueError, RecursionError):
            # How pandas writes a list.
            value = [single or double for single, double in re.findall(r"""'([^']*)'|"([^"]*)\"""", text)] or [text]
    return [part for entry in value if (part := text_of({field: entry}, field, limit=10_000).strip())]


@dataclass(frozen=True)
class DateStyle:
    """How to read the dates that do not say it themselves."""

    zone: tzinfo = UTC
    order: str | None = None  # one of DATE_ORDERS

    def time_of(self, row: Row, field: str) -> datetime:
        moment = self._read(field, text_of(row, field, required=True).strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    def day_of(self, row: Row, field: str) -> date | None:
        text = text_of(row, field).strip()
        if not text:
            return None
        moment = self._read(field, text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()

    def _read(self, field: str, text: str) -> datetime:
        try:
            moment = read_moment(text, self.order)
        except DateError as error:
            raise BadRowError(f"{field} {text[:100]!r} {error}") from None
        if moment.year not in _YEARS:
            raise BadRowError(f"{field} {text!r} is not between the years {_YEARS[0]} and {_YEARS[-1]}")
        return moment
