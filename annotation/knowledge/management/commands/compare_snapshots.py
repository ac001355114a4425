import json
from argparse import ArgumentParser
from datetime import date
from typing import Any

from annotation.commands import ProjectCommand
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.knowledge.snapshots import comparison_params
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Sort the mentions between two snapshots into the four challenges of Färber et al., and print JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--earlier", type=date.fromisoformat, metavar="DAY", help="default: the one before --later")
        parser.add_argument("--later", type=date.fromisoformat, metavar="DAY", help="default: the latest snapshot")

    def compare(self, project: Project, options: dict[str, Any]) -> dict[str, Any]:
        params = comparison_params(project, options["earlier"], options["later"], options.get("labels"))
        return run_in_foreground(project, JobKind.COMPARE_SNAPSHOTS, **params)

    def handle_project(self, project: Project, **options: Any) -> None:
        self.stdout.write(json.dumps(self.compare(project, options), ensure_ascii=False))
