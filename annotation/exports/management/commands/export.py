import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import nullcontext
from datetime import date
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import FileSizeColumn, Progress

from annotation.commands import ProjectCommand
from annotation.errors import RefusalError
from annotation.exports.encoding import Chunks, as_zip
from annotation.exports.scope import Scope
from annotation.exports.writing import DATASET, EXPORTS, FORMATS, dataset_files, export
from annotation.projects.models import Project

_SCOPE = ("names", "history", "ids_only", "validation_from", "test_from")


def day(text: str) -> date:
    return date.fromisoformat(text)


def _files(scope: Scope, what: str, output: Path | None, chosen: str | None) -> Iterable[tuple[Path | None, Chunks]]:
    suffix = output.suffix[1:].lower() if output else ""
    file_format = chosen or (suffix if suffix in FORMATS else "jsonl")
    if suffix == "zip":
        if what != DATASET:
            raise RefusalError("Only the dataset is written as a zip.")
        return [(output, as_zip(dataset_files(scope, file_format)))]
    if what == DATASET and output and (output.is_dir() or not (suffix or output.exists())):
        # Files of an earlier export would stay, and might hold the text that this one leaves out.
        if output.is_dir() and any(output.iterdir()):
            raise RefusalError(f"The folder {output} is not empty.")
        files = dataset_files(scope, file_format)
        (output / "data").mkdir(parents=True)
        return ((output / name, chunks) for name, chunks in files)
    return [(output, export(scope, what, file_format))]


class Command(ProjectCommand):
    help = "Write a project's posts, entities, answers or dataset, or the entities that its knowledge base lacks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS)
        super().add_arguments(parser)
        parser.add_argument("--format", choices=FORMATS, help="default: the ending of FILE, else jsonl")
        where = "default: stdout. A folder or a .zip gets the dataset's splits and its card"
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=where)
        parser.add_argument("--names", action="store_true", help="give annotators' usernames, not pseudonyms")
        parser.add_argument("--history", action="store_true", help="give every revision of each answer")
        parser.add_argument("--ids-only", action="store_true", help="give the dataset's posts by id alone")
        for split in ("validation", "test"):
            parser.add_argument(f"--{split}-from", type=day, metavar="DAY", help=f"the first day of the {split} split")

    def handle_project(self, project: Project, **options: Any) -> None:
        scope, output = Scope(project, **{name: options[name] for name in _SCOPE}), options["output"]
        files = _files(scope, options["what"], output, options["format"])
        on_screen = output is None and sys.stdout.isatty()
        console = Console(stderr=True, quiet=on_screen)
        with Progress("Exported", FileSizeColumn(), console=console, redirect_stdout=False) as display:
            written = display.add_task("", total=None)
            for path, chunks in files:
                with path.open("wb") if path else nullcontext(sys.stdout.buffer) as file:
                    for chunk in chunks:
                        display.advance(written, file.write(chunk))
                    file.flush()
