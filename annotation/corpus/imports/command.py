"""What the import commands share."""

from argparse import Action, ArgumentError, ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from annotation.commands import FirstdayCommand
from annotation.corpus.imports.options import as_params, pairs_of
from annotation.errors import RefusalError
from annotation.files.dates import DATE_ORDERS
from annotation.formats.choosing import TABLE
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.projects.models import Language
from annotation.projects.settings import project_for_import

_FIRST = ("added", "updated", "known")


def _zone(name: str) -> str:
    if name not in available_timezones():
        raise ArgumentTypeError(f"{name!r} is not a time zone; use a name such as Asia/Tokyo")
    return name


class Pairs(Action):
    """Gathers a repeated NAME=VALUE option into a dict."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, value: Any, option: str | None = None) -> None:
        try:
            setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | pairs_of([value]))
        except RefusalError as refusal:
            raise ArgumentError(self, str(refusal)) from None


class ImportCommand(FirstdayCommand):
    kind: JobKind
    files: int | str = 1
    formats: tuple[str, ...] = ()
    job_options: tuple[str, ...] = ("encoding", "timezone", "date_order", "columns", "format")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs=self.files, type=Path, metavar="FILE", help="plain, gzip, zstd or zip")
        parser.add_argument("--project", required=True, metavar="SLUG", help="created if it is new")
        parser.add_argument("--lang", choices=Language.values, help="a new project's language (default: en)")
        parser.add_argument("--encoding", help="default: utf-8")
        parser.add_argument("--timezone", type=_zone, help="of times that name none (default: UTC)")
        parser.add_argument("--date-order", choices=DATE_ORDERS, help="of dates such as 01/02/2024")
        parser.add_argument(
            "--column", dest="columns", action=Pairs, metavar="FIELD=HEADING", help="the column that holds a field"
        )
        if self.formats:
            parser.add_argument("--format", choices=(TABLE, *self.formats), help="default: told from the content")

    def summary(self, result: dict[str, Any]) -> str:
        # PostgreSQL does not keep the order of a result's keys.
        names = [*(name for name in _FIRST if name in result), *sorted(result.keys() - set(_FIRST))]
        return ", ".join(f"{result[name]} {name.replace('_', ' ')}" for name in names)

    def handle(self, *args: Any, files: list[Path], project: str, lang: str | None, **options: Any) -> None:
        if missing := [file for file in files if not file.exists() or file.is_dir()]:
            raise RefusalError(f"There is no file {missing[0]}.")
        target = project_for_import(project, lang)
        given = as_params({name: options.get(name) for name in self.job_options})
        rejected = 0
        for file in files:
            try:
                result = run_in_foreground(target, self.kind, path=str(file.absolute()), name=file.name, **given)
            except RefusalError as refusal:
                raise RefusalError(f"{file}: {refusal}") from None
            problems = result.pop("problems")
            for problem in problems:
                self.stderr.write(f"{file}, line {problem['line']}: {problem['cause']}")
            if unlisted := result["rejected"] - len(problems):
                self.stderr.write(f"{file}: and {unlisted:,} more bad rows")
            self.stdout.write(f"{file.name}: {self.summary(result)}")
            rejected += result["rejected"]
        if rejected:
            kept = "Nothing was changed." if self.kind == JobKind.IMPORT_TYPES else "All other rows were loaded."
            raise RefusalError(f"{rejected:,} {'row was' if rejected == 1 else 'rows were'} rejected. {kept}")
