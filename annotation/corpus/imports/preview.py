"""The start of a file as an import would read it. Nothing is stored."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

import orjson

from annotation.corpus.imports import entities, posts, types
from annotation.corpus.imports.reading import date_style, parsed, problem_at, read
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import storable
from annotation.formats.choosing import ANSWER_FORMATS, POST_FORMATS, Format, LeftOutError
from annotation.intake import rows as answers
from annotation.projects.models import Project

CHECKED = 500
_SHOWN = 8

Options = Mapping[str, Any]
Describe = Callable[[Row], Row]


def _posts(project: Project, options: Options) -> Describe:
    dates = date_style(options)

    def describe(row: Row) -> Row:
        post = posts.parse_post(project.pk, dates, row)
        shown = _fields(post, ["text", "created_at", "author", "urls", "lang", "repost_of"])
        return shown | {"created_at": post.created_at[:19], "urls": orjson.loads(post.urls), "id": post.source_id}

    return describe


def _entities(project: Project, options: Options) -> Describe:
    tree, dates = tree_of(project), date_style(options)
    return lambda row: _fields(entities.parse_entity(project, tree, dates, row), entities.COLUMNS.fields)


def _types(project: Project, options: Options) -> Describe:
    return lambda row: _fields(types.parse_type(row), ["name", "coarse", "description"])


def _answers(project: Project, options: Options) -> Describe:
    parse = answers.AnswerParser(project, options)
    return lambda row: _fields(parse(row), ["item", "entity", "annotator", "label"])


def _fields(value: object, names: list[str]) -> Row:
    return {name: getattr(value, name) for name in names}


@dataclass(frozen=True)
class Content:
    """What a file can hold."""

    columns: Columns
    formats: Mapping[str, Format]
    describer: Callable[[Project, Options], Describe]


CONTENTS = {
    "posts": Content(posts.COLUMNS, POST_FORMATS, _posts),
    "entities": Content(entities.COLUMNS, {}, _entities),
    "types": Content(types.COLUMNS, {}, _types),
    "answers": Content(answers.COLUMNS, ANSWER_FORMATS, _answers),
}


@dataclass
class Preview:
    format: str = ""
    # A platform's export has no columns to choose.
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    problems: list[dict[str, Any]] = field(default_factory=list)
    checked: int = 0
    rejected: int = 0
    left_out: int = 0
    refusal: RefusalError | None = None


def preview(project: Project, what: str, file: IO[bytes], options: Options) -> Preview:
    """Of a zip or a workbook, the first file or sheet. What was learnt before a refusal is kept beside it."""
    content, found = CONTENTS[what], Preview()
    try:
        readings = read(file, options, content.columns, content.formats)
        reading = next(readings)
        found.format = reading.format
        if reading.table:
            found.headings = list(map(storable, reading.table.headings))
            found.columns = content.columns.choose(options.get("columns") or {}).locate(found.headings)
        for line, row in islice(parsed(reading, content.describer(project, options)), CHECKED):
            found.checked += 1
            if isinstance(row, LeftOutError):
                found.left_out += 1
            elif isinstance(row, BadRowError):
                found.rejected += 1
                found.problems.append(problem_at(reading, line, row))
            else:
                found.rows.append(row)
    except RefusalError as refusal:
        found.refusal = refusal
    del found.rows[_SHOWN:], found.problems[_SHOWN:]
    return found
