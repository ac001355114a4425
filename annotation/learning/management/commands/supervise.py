import json
from argparse import ArgumentParser
from datetime import date
from typing import Any

from annotation.commands import ProjectCommand
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.learning.distant.settings import SETTINGS, change_supervision
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Collect training data by distant supervision, and print what each filter removed. The options are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        for name in SETTINGS:
            is_day = name in ("start", "end")
            parser.add_argument(
                f"--{name.replace('_', '-')}",
                type=date.fromisoformat if is_day else int,
                metavar="DAY" if is_day else "N",
            )

    def handle_project(self, project: Project, **options: Any) -> None:
        change_supervision(project, None, **{name: options[name] for name in SETTINGS if options[name] is not None})
        self.stdout.write(json.dumps(run_in_foreground(project, JobKind.SUPERVISE)))
