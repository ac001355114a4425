"""What a row of a knowledge-base file can hold: a title, a redirect, a class, or a count of page views."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from annotation.corpus.reading import day_end
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import DateStyle, list_of, text_of, truth_of
from annotation.knowledge.storing import Entry
from modeling.knowledge.titles import surface

# Wikipedia allows 255 bytes. Longer keys would not fit in a PostgreSQL index.
_TITLE_LIMIT = 300
_TITLE = ("title", "page_title", "article", "page", "name", "label")
ENTRY_COLUMNS = Columns(
    (
        ("name", "label", *_TITLE),
        _TITLE,
        ("aliases", "titles", "redirects"),
        ("type", "class"),
        ("description", "abstract"),
        ("created", "created_at", "creation_date", "created_before"),
        ("year",),
        ("disambiguation",),
    ),
    required=("name",),
)
REDIRECT_COLUMNS = Columns(
    (("from", "redirect", "source", "page_title", "title"), ("to", "target", "rd_title", "redirect_to")),
    required=("from", "to"),
)
CLASS_COLUMNS = Columns((("class",), ("parent",), ("wikidata",)), required=("class", "parent"))
VIEW_COLUMNS = Columns(
    (_TITLE, ("time", "hour", "day", "date", "timestamp"), ("views", "pageviews")), required=("title", "time", "views")
)
_API_DAY = re.compile(r"(20\d\d)(\d\d)(\d\d)00")


class ClassRow(NamedTuple):
    name: str
    parent: str
    wikidata: list[str]


class ViewRow(NamedTuple):
    title: str
    site: str
    until: datetime
    views: int


def _spaced(title: str) -> str:
    return title.replace("_", " ").strip()


def _title_of(row: Row, field: str, required: bool = True) -> str:
    title = _spaced(text_of(row, field, limit=_TITLE_LIMIT))
    if required and not title:
        raise BadRowError(f"{field} is missing")
    return title


def parse_title(row: Row) -> Entry:
    return Entry(_title_of(row, "title"))


def parse_redirect(row: Row) -> Entry:
    source, target = _title_of(row, "from"), _title_of(row, "to", required=False).partition("#")[0].strip()
    return Entry(target, redirects=[source]) if target else Entry(source)


def parse_triple(row: Row) -> Entry:
    if "from" in row:
        return parse_redirect(row)
    description = text_of(row, "description", limit=1_000_000)
    return Entry(_title_of(row, "title"), "", text_of(row, "type"), description, None, "disambiguation" in row)


def _year_of(row: Row) -> date | None:
    year = text_of(row, "year").strip().removesuffix(".0")
    if year and not re.fullmatch("[12][0-9]{3}", year):
        raise BadRowError(f"year {year!r} is not a year")
    return date(int(year), 1, 1) if year else None


def parse_entry(dates: DateStyle, row: Row) -> Entry:
    title, name = _title_of(row, "title", required=False), _title_of(row, "name", required=False)
    aliases = [alias for alias in map(_spaced, list_of(row, "aliases", r"[|;\n]")) if alias]
    if not (title or name):
        raise BadRowError("name is missing")
    if any(len(alias) > _TITLE_LIMIT for alias in aliases):
        raise BadRowError(f"an alias is over the limit of {_TITLE_LIMIT} characters")
    return Entry(
        title or name,
        surface(name),
        text_of(row, "type").strip(),
        text_of(row, "description", limit=1_000_000).strip(),
        dates.day_of(row, "created") or _year_of(row),
        bool(truth_of(row, "disambiguation")),
        aliases,
    )


def parse_class(row: Row) -> ClassRow:
    name = text_of(row, "class", required=True, limit=_TITLE_LIMIT).strip()
    return ClassRow(name, text_of(row, "parent").strip(), list_of(row, "wikidata", r"[\s|;,]+"))


def parse_views(dates: DateStyle, row: Row) -> ViewRow:
    """`time` is a day, or the start of an hour."""
    views, time = text_of(row, "views").strip(), text_of(row, "time", required=True).strip()
    if not re.fullmatch("[0-9]{1,15}", views):
        raise BadRowError(f"views must be a whole number, not {views!r}")
    if day := _API_DAY.fullmatch(time):
        time = "-".join(day.groups())
    start = dates.time_of({"time": time}, "time")
    is_day = ":" not in time and not time.isdigit()
    until = day_end(dates.day_of({"time": time}, "time") or start.date()) if is_day else start + timedelta(hours=1)
    return ViewRow(_title_of(row, "title"), row.get("site", ""), until, int(views))
