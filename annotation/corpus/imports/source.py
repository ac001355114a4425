"""The file of an import job, and the account of its bad rows."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from annotation.corpus.imports.reading import date_style, opened, parsed, problem_at, read
from annotation.corpus.models import ImportTrace
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import storable
from annotation.formats.choosing import DeletionError, Format, LeftOutError
from annotation.jobs.running import Run
from annotation.projects.models import Action, record
from modeling.data import Progress

T = TypeVar("T")

LISTED_PROBLEMS = 1000
_REPORT_EVERY = 2000


class Source:
    def __init__(self, run: Run, formats: Mapping[str, Format] | None = None) -> None:
        self._run, self._formats = run, formats or {}
        self.dates = date_style(run.params)
        self.problems: list[dict[str, Any]] = []
        self.rejected = self.left_out = 0
        self.deleted: list[str] = []  # ids of the posts that the file says are deleted

    def rows(self, columns: Columns, parse: Callable[[Row], T], progress: Progress) -> Iterator[T]:
        """Parse each row. One that raises is noted with its line, and the rest go on."""
        with opened(self._run.params) as (file, share_read):
            for reading in read(file, self._run.params, columns, self._formats):
                for count, (line, row) in enumerate(parsed(reading, parse)):
                    if count % _REPORT_EVERY == 0:
                        progress(share_read())
                    if not isinstance(row, BadRowError):
                        yield row
                    elif isinstance(row, LeftOutError):
                        self.left_out += 1
                        if isinstance(row, DeletionError):
                            self.deleted.append(storable(str(row)))
                    else:
                        self.rejected += 1
                        if len(self.problems) < LISTED_PROBLEMS:
                            self.problems.append(problem_at(reading, line, row))

    def trace(self, **changes: Any) -> None:
        """Note how to undo a batch, in the transaction that writes it."""
        ImportTrace.objects.create(job=self._run.job, changes=changes)

    def finish(self, **counts: int) -> dict[str, Any]:
        run = self._run
        counts |= {"left_out": self.left_out} if self.left_out else {}
        record(run.project, run.user, Action.IMPORTED, run.params["name"], **counts, rejected=self.rejected)
        return {**counts, "rejected": self.rejected, "problems": self.problems}
