import json
from argparse import ArgumentParser
from typing import Any

from annotation.commands import ProjectCommand
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.learning.forms import DrawForm
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Draw test candidates from the knowledge base into a held-out campaign."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--start", required=True, metavar="DAY")
        parser.add_argument("--end", required=True, metavar="DAY")
        parser.add_argument("--homographs", action="store_true", help="the newest sense of each ambiguous title")
        for name in ("min_posts", "quota", "seed"):
            field = DrawForm.base_fields[name]
            description = f"{field.label} (default: {field.initial})"
            parser.add_argument(f"--{name.replace('_', '-')}", default=field.initial, metavar="N", help=description)

    def handle_project(self, project: Project, **options: Any) -> None:
        self.stdout.write(json.dumps(run_in_foreground(project, JobKind.DRAW_TEST_SET, **DrawForm.params_for(options))))
