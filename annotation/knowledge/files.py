"""Telling what a knowledge-base file holds, and reading it as a stream of records."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from annotation.corpus.imports.reading import opened, parsed, problem_at
from annotation.corpus.imports.source import LISTED_PROBLEMS, Source
from annotation.files.opening import Table, tables_in
from annotation.files.packing import Part, unpack
from annotation.files.rows import BadRowError, Row, Rows, unreadable
from annotation.files.tables import Columns, rows_of, unwrapped
from annotation.files.text import Text
from annotation.formats.choosing import TABLE, Reading
from annotation.jobs.running import Run
from annotation.knowledge import dumps, records
from modeling.data import Progress

FORMATS = (TABLE, *dumps.FORMATS)
_REPORT_EVERY = 5000
_ANY_COLUMNS = Columns(
    records.ENTRY_COLUMNS.headings + records.REDIRECT_COLUMNS.headings + records.CLASS_COLUMNS.headings, required=()
)

Parse = Callable[[Row], Any]


class KnowledgeFile(Source):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._options, self._language = run.params, run.project.language
        self._encoding = run.params.get("encoding") or "utf-8"

    def records(self, progress: Progress) -> Iterator[Any]:
        with opened(self._options) as (file, share_read):
            for reading, parse in (pair for part in unpack(file) for pair in self._readings(part)):
                for count, (line, record) in enumerate(parsed(reading, parse)):
                    if count % _REPORT_EVERY == 0:
                        progress(share_read())
                    if not isinstance(record, BadRowError):
                        yield record
                        continue
                    self.rejected += 1
                    if self.rejected <= LISTED_PROBLEMS:
                        self.problems.append(problem_at(reading, line, record))

    def _readings(self, part: Part) -> Iterator[tuple[Reading, Parse]]:
        named = self._options.get("format") or ("" if part.is_workbook else dumps.recognise(part.stream.peek()))
        if named in dumps.FORMATS and not part.is_workbook:
            rows, parse = self._dump(named, Text(part.stream, self._encoding).lines(), part.name)
            yield Reading(part.name, named, None, partial(iter, rows)), parse
        elif named in ("", TABLE):
            for table in tables_in(part, _ANY_COLUMNS, self._encoding):
                table = unwrapped(table, records.ENTRY_COLUMNS)
                columns, parse = self._kind_of(table)
                yield Reading(table.name, TABLE, table, partial(rows_of, table, columns)), parse
        else:
            raise unreadable(f"The format must be one of: {', '.join(FORMATS)}. A workbook is a table.")

    def _dump(self, name: str, lines: Iterator[str], member: str) -> tuple[Rows, Parse]:
        if name == dumps.VIEWS:
            hour = dumps.hour_of(member or self._options["name"])
            return dumps.view_rows(lines, hour, self._language), partial(records.parse_views, self.dates)
        read, parse = {
            dumps.TITLES: (dumps.title_rows, records.parse_title),
            dumps.REDIRECTS: (dumps.redirect_rows, records.parse_redirect),
            dumps.TRIPLES: (dumps.triple_rows, records.parse_triple),
        }[name]
        return read(lines), parse

    def _kind_of(self, table: Table) -> tuple[Columns, Parse]:
        chosen = self._options.get("columns") or {}
        has_titles = not records.ENTRY_COLUMNS.missing(table.headings)
        kinds: list[tuple[bool, Columns, Parse]] = [
            (True, records.VIEW_COLUMNS, partial(records.parse_views, self.dates)),
            (True, records.REDIRECT_COLUMNS, records.parse_redirect),
            (not has_titles, records.CLASS_COLUMNS, records.parse_class),
        ]
        for possible, columns, parse in kinds:
            if possible and not chosen and not columns.missing(table.headings):
                return columns, parse
        if table.header and not (has_titles or chosen):
            raise unreadable(
                "No column was found for name or title. Add a header; or, for a list without one, name its format "
                "(--format titles, or --format redirects for two columns with a tab between them)."
            )
        return records.ENTRY_COLUMNS.choose(chosen), partial(records.parse_entry, self.dates)
