"""Reading dates and times as people and programs write them. Nothing ambiguous is guessed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from modeling.text import fold

# Each order's `strptime` format.
DATE_ORDERS = {"day-first": "%d %m %y", "month-first": "%m %d %y", "year-first": "%y %m %d"}

_EPOCH = re.compile(r"\d{9,10}(\.\d+)?|\d{12,13}")
_DAY_NUMBER = re.compile(r"\d{5}([.,]\d+)?")
_CLOCK = re.compile(
    r"(?:午(?P<japanese>[前後]) ?)?(?<![\d:+-])(\d\d?):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?![\d:])"
    r"(?: ?(?P<english>[ap])\.? ?m\b\.?)?",
    re.IGNORECASE,
)
_JAPANESE_CLOCK = re.compile(r"(\d+)時(?:(\d+)分)?(?:(\d+)秒)?")
_JAPANESE_UNITS = str.maketrans({"年": "-", "月": "-", "日": " "})
_NUMERIC_DAY = re.compile(r"(?<![\d:+./-])(\d{1,4})([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])\.?")
_COMPACT = re.compile(r"\d{8}(T?\d{4,6}.*)?")
# Only abbreviations that mean one thing everywhere: CST, IST and BST do not.
_ZONE_HOURS = {"UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "JST": 9, "CET": 1, "CEST": 2}
_ZONE_HOURS |= {"EST": -5, "EDT": -4, "MDT": -6, "PST": -8, "PDT": -7}
_UNLIKE_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001
_NOT_A_DATE = "is not a date; write it as 2023-07-01T09:30:00Z"


class DateError(ValueError):
    """Its message continues a sentence that begins with the value."""


def read_moment(text: str, order: str | None) -> datetime:
    """The result has a time zone only if the text names one."""
    # Python would read some runs of digits as an ISO date and time.
    if text[4:5] == "-" and text[10:11] in ("T", " ", ""):
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if not text.isascii():
        text = _JAPANESE_CLOCK.sub(lambda at: f"{at[1]}:{int(at[2] or 0):02}:{int(at[3] or 0):02}", fold(text))
    clock = _CLOCK.search(text)
    if clock is None:
        return _read_day(text, order)
    # dateutil is slow, and a file has few days. So it reads each day's midnight once, and the time is added.
    return _read_day(f"{text[: clock.start()]}00:00{text[clock.end() :]}", order) + _since_midnight(clock)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hours, half = int(clock[2]), clock["english"] or clock["japanese"]
    if hours > (12 if half else 23):
        raise DateError(_NOT_A_DATE)
    if half:
        hours = hours % 12 + 12 * (half in "pP後")
    return timedelta(0, hours * 3600 + int(clock[3]) * 60 + float((clock[4] or "0").replace(",", ".")))


@lru_cache(maxsize=8192)
def _read_day(written: str, order: str | None) -> datetime:
    text = re.sub(r"\([^()]*\)", " ", written).translate(_JAPANESE_UNITS).upper().strip()
    if _DAY_NUMBER.fullmatch(text):
        raise DateError("is a spreadsheet's day number; format the column as dates and save it again")
    # dateutil reads "GMT+9" as POSIX does, with the sign reversed; people mean +9.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-]\d)", "", text)
    if numeric := _NUMERIC_DAY.search(text):
        text = text.replace(numeric[0], _numeric_day(numeric[1], numeric[3], numeric[4], order).isoformat())
    elif not (re.search("JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC", text) or _COMPACT.fullmatch(text)):
        raise DateError(_NOT_A_DATE)
    try:
        first, second = (parser.parse(text, default=default, tzinfos=_offset) for default in _UNLIKE_DEFAULTS)
    except DateError:
        raise
    except (ValueError, OverflowError):
        raise DateError(_NOT_A_DATE) from None
    if first.date() != second.date():
        raise DateError("lacks a year, a month or a day")
    return first


def _numeric_day(first: str, second: str, third: str, order: str | None) -> date:
    has_century = 4 in (len(first), len(third))
    readings = {}
    for name, pattern in DATE_ORDERS.items():
        with suppress(ValueError):
            form = pattern.replace("%y", "%Y") if has_century else pattern
            readings[name] = datetime.strptime(f"{first} {second} {third}", form).date()  # noqa: DTZ007
    if not readings:
        raise DateError(_NOT_A_DATE)
    if order and len(first) < 4:
        if order not in readings:
            raise DateError(f"cannot be read {order.replace('-', ' ')}, which is the chosen order (--date-order)")
        return readings[order]
    if len(set(readings.values())) > 1:
        raise DateError(f"can be read {' or '.join(readings).replace('-', ' ')}; choose one (--date-order)")
    return next(iter(readings.values()))


def _offset(zone: str | None, seconds: int | None) -> int | None:
    if seconds is not None and abs(seconds) >= 24 * 3600:
        raise DateError(_NOT_A_DATE)
    if seconds is not None or zone is None:
        return seconds
    if zone not in _ZONE_HOURS:
        raise DateError(f"has the time zone {zone}, which is unknown or ambiguous; write an offset such as +09:00")
    return _ZONE_HOURS[zone] * 3600
