import json
from argparse import ArgumentParser
from typing import Any

from annotation.knowledge.management.commands import compare_snapshots
from annotation.knowledge.models import LabelSource
from annotation.knowledge.period import dumps_of
from annotation.projects.models import Project
from modeling.faerber.table import Scores, as_markdown


class Command(compare_snapshots.Command):
    help = "Score the detector of Färber et al. on the project: F1 and accuracy for each series length."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--labels", choices=LabelSource.values, help="default: snapshots, if there are two")
        parser.add_argument("--json", action="store_true", help="print JSON, not a Markdown table")

    def handle_project(self, project: Project, **options: Any) -> None:
        by_snapshots = options["earlier"] or options["later"] or dumps_of(project).count() > 1
        labels = options["labels"] or (LabelSource.SNAPSHOTS if by_snapshots else LabelSource.VERDICTS).value
        result = self.compare(project, options | {"labels": labels})
        table = as_markdown([Scores(**row) for row in result["rows"]])
        self.stdout.write(json.dumps(result) if options["json"] else f"Labels: {labels}\n\n{table}")
