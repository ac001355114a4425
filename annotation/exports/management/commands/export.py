import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.commands import ProjectCommand
from annotation.exports.rows import EXPORTS, Scope
from annotation.exports.writing import FORMATS, export
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Write a project's posts, entities or answers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS)
        super().add_arguments(parser)
        parser.add_argument("--format", choices=FORMATS, help="default: jsonl, or csv if FILE ends in .csv")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: stdout")
        parser.add_argument("--names", action="store_true", help="give annotators' usernames, not pseudonyms")
        parser.add_argument("--history", action="store_true", help="give every revision of each answer")

    def handle_project(self, project: Project, **options: Any) -> None:
        output: Path | None = options["output"]
        file_format = options["format"] or ("csv" if output and output.suffix.lower() == ".csv" else "jsonl")
        chunks = export(Scope(project, options["names"], options["history"]), options["what"], file_format)
        if output:
            with output.open("wb") as file:
                file.writelines(chunks)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
