from argparse import ArgumentParser
from typing import Any

from annotation.commands import ProjectCommand, at_least
from annotation.corpus.settings import change_settings
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Bring mentions, bursts, post rankings and predictions up to date."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--burst-posts", type=at_least(1), metavar="N", help="set the burst and discovery thresholds"
        )
        parser.add_argument("--discover", action="store_true", help="look for new names too, now and as posts arrive")

    def handle_project(self, project: Project, **options: Any) -> None:
        if options["burst_posts"]:
            change_settings(project, None, burst_posts=options["burst_posts"], discovery_posts=options["burst_posts"])
        if options["discover"]:
            change_settings(project, None, discovering=True)
        result = run_in_foreground(project, JobKind.ANALYZE)
        self.stdout.write("{entities} entities, {bursts} with a burst, {predicted} predicted anew".format(**result))
