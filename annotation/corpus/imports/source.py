"""The file of an import job, and the account of its bad rows."""

import os
from collections.abc import Callable, Iterator
from datetime import UTC
from pathlib import Path
from typing import IO, Any, TypeVar
from zoneinfo import ZoneInfo

from django.core.files.storage import default_storage

from annotation.errors import RefusalError
from annotation.files.tables import BadRowError, Columns, Row, read_table
from annotation.files.values import DateStyle
from annotation.jobs.running import Run
from annotation.projects.models import Action, record
from modeling.data import Progress

T = TypeVar("T")

LISTED_PROBLEMS = 1000
DATE_ORDERS = {"day-first": True, "month-first": False}
_REPORT_EVERY = 2000


class Source:
    def __init__(self, run: Run) -> None:
        self._run = run
        zone = run.params.get("timezone")
        self.dates = DateStyle(ZoneInfo(zone) if zone else UTC, DATE_ORDERS.get(run.params.get("date_order")))
        self.problems: list[dict[str, Any]] = []
        self.rejected = 0

    def rows(self, columns: Columns, parse: Callable[[Row], T], progress: Progress) -> Iterator[T]:
        """Parse each row. One that raises is noted with its line, and the rest go on."""
        with self._open() as file:
            size = self._size(file)
            for count, (line, row) in enumerate(read_table(file, columns, self._run.params.get("encoding") or "utf-8")):
                if count % _REPORT_EVERY == 0:
                    progress(file.tell() / size if size and not file.closed else 0)
                try:
                    if isinstance(row, BadRowError):
                        raise row
                    parsed = parse(row)
                except (BadRowError, RefusalError) as problem:
                    self.rejected += 1
                    if len(self.problems) < LISTED_PROBLEMS:
                        self.problems.append({"line": line, "cause": str(problem)})
                else:
                    yield parsed

    def finish(self, **counts: int) -> dict[str, Any]:
        run = self._run
        record(run.project, run.user, Action.IMPORTED, run.params["name"], **counts, rejected=self.rejected)
        return {**counts, "rejected": self.rejected, "problems": self.problems}

    def _open(self) -> IO[bytes]:
        params = self._run.params
        return default_storage.open(params["upload"]) if "upload" in params else Path(params["path"]).open("rb")

    @staticmethod
    def _size(file: IO[bytes]) -> int:
        """0 for a pipe."""
        if not file.seekable():
            return 0
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        return size
