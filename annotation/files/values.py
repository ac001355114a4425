"""Turning a cell into a value. Nothing ambiguous is guessed."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, tzinfo

from dateutil import parser

from annotation.files.tables import BadRowError, Row
from modeling.text import fold

_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "はい"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "いいえ"), False),
}
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+e\+?\d+|\de\+\d+", re.IGNORECASE)
_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|\d{12,13}")
_YEAR_FIRST = re.compile(r"\d{4}")
_JAPANESE_UNITS = str.maketrans({"年": "-", "月": "-", "日": " ", "時": "h", "分": "m", "秒": "s"})
# Only abbreviations that mean one thing everywhere: CST, IST and BST do not.
_ZONE_HOURS = {"UTC": 0, "GMT": 0, "Z": 0, "JST": 9, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_UNLIKE_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
_YEARS = range(1900, 2200)


def text_of(row: Row, field: str, *, required: bool = False, limit: int = 2000) -> str:
    value = row.get(field)
    if type(value) is not str:
        if isinstance(value, list | dict | bool):
            raise BadRowError(f"{field} must be text")
        value = "" if value is None else str(value)
    if required and (not value or value.isspace()):
        raise BadRowError(f"{field} is missing")
    if len(value) > limit:
        raise BadRowError(f"{field} is over the limit of {limit:,} characters")
    # PostgreSQL cannot store NUL, and both databases must hold the same text.
    return value.replace("\0", "\ufffd")


def id_of(row: Row, field: str) -> str:
    value = text_of(row, field, limit=500).strip()
    if isinstance(row.get(field), float) or _ROUNDED_NUMBER.fullmatch(value):
        raise BadRowError(f"{field} {value} has been rounded, as spreadsheets do to long numbers; save it as text")
    return value


def truth_of(row: Row, field: str) -> bool | None:
    value = row.get(field)
    word = "" if value is None else fold(str(value))
    if word and word not in _TRUTHS:
        raise BadRowError(f"{field} must be true or false, not {value!r}")
    return _TRUTHS.get(word)


def list_of(row: Row, field: str, separator: str) -> list[str]:
    """A JSON list, or text whose parts are divided by the pattern `separator`."""
    value = row.get(field)
    if not isinstance(value, list):
        text = text_of(row, field, limit=100_000).strip()
        try:
            value = json.loads(text) if text.startswith("[") else re.split(separator, text)
        except (ValueError, RecursionError):
            value = re.findall(r"'([^']*)'", text) or [text]  # How pandas writes a list.
    return [part for entry in value if (part := text_of({field: entry}, field, limit=10_000).strip())]


@dataclass(frozen=True)
class DateStyle:
    """How to read the dates that do not say it themselves."""

    zone: tzinfo = UTC
    day_first: bool | None = None

    def time_of(self, row: Row, field: str) -> datetime:
        moment = self._read(field, text_of(row, field, required=True))
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).astimezone(UTC)

    def day_of(self, row: Row, field: str) -> date | None:
        text = text_of(row, field).strip()
        if not text:
            return None
        moment = self._read(field, text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()

    def _read(self, field: str, text: str) -> datetime:
        try:
            # Python would read some runs of digits as an ISO date and time.
            moment = self._read_loosely(field, text) if text.isdigit() else datetime.fromisoformat(text)
        except BadRowError:
            raise
        except ValueError:
            moment = self._read_loosely(field, text)
        if moment.year not in _YEARS:
            raise BadRowError(f"{field} {text!r} is not between the years {_YEARS[0]} and {_YEARS[-1]}")
        return moment

    def _read_loosely(self, field: str, written: str) -> datetime:
        text = re.sub(r"\(.\)", " ", fold(written).translate(_JAPANESE_UNITS)).upper()
        if _EPOCH.fullmatch(text):
            return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
        # dateutil reads "GMT+9" as POSIX does, with the sign reversed; people mean +9.
        text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
        orders = [False] if _YEAR_FIRST.match(text) else [False, True] if self.day_first is None else [self.day_first]
        try:
            readings = [
                {parser.parse(text, default, dayfirst=order, tzinfos=_offset) for default in _UNLIKE_DEFAULTS}
                for order in orders
            ]
        except (ValueError, OverflowError):
            raise BadRowError(f"{field} {written!r} is not a date; write it as 2023-07-01T09:30:00Z") from None
        if len(readings[0]) > 1:
            raise BadRowError(f"{field} {written!r} lacks a year, a month or a day")
        if readings[0] != readings[-1]:
            raise BadRowError(f"{field} {written!r} can be read day first or month first; choose one (--date-order)")
        return readings[0].pop()


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if seconds is not None or zone is None:
        return seconds
    if zone not in _ZONE_HOURS:
        raise ValueError(zone)
    return _ZONE_HOURS[zone] * 3600
