import json
from argparse import ArgumentParser
from datetime import date
from pathlib import Path
from typing import Any

from annotation.commands import ProjectCommand, at_least
from annotation.corpus.settings import change_settings
from annotation.errors import RefusalError
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.projects.models import Family, Project


class Command(ProjectCommand):
    help = "Train on the stream and the labels, and promote the new version if it is better."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--seed", type=at_least(0), default=0)
        parser.add_argument("--family", choices=Family.values, help="set which models the project trains")
        parser.add_argument("--training-end", type=date.fromisoformat, metavar="DAY", help="set the last day to use")
        parser.add_argument("--vectors", type=Path, metavar="FILE", help="GloVe or word2vec text, for --family paper")
        parser.add_argument("--json", action="store_true", help="print the version's data and scores")

    def handle_project(self, project: Project, **options: Any) -> None:
        vectors = options["vectors"]
        if vectors and not vectors.is_file():
            raise RefusalError(f"There is no file {vectors}.")
        change_settings(project, None, **{name: options[name] for name in ("family", "training_end") if options[name]})
        result = run_in_foreground(
            project, JobKind.TRAIN, seed=options["seed"], vectors=vectors and str(vectors.resolve())
        )
        if options["json"]:
            self.stdout.write(json.dumps(result))
            return
        fate = "now serves" if result["promoted"] else "is no better than the one that serves, and was not promoted"
        self.stdout.write(f"Version {result['version']}, trained on {result['data']['entities']} entities, {fate}.")
        if typing := result["scores"]["typing"]:
            self.stdout.write(
                "Typing, on the latest {n} entities: top-1 {micro_f1:.3f}, top-3 {top3:.3f}".format(**typing)
            )
