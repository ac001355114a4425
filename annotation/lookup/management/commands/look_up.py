import json
from argparse import ArgumentParser
from typing import Any

from annotation.commands import ProjectCommand
from annotation.errors import RefusalError
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.lookup.filling import is_due
from annotation.lookup.settings import change_lookup, status_of
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Look the project's names up in Wikipedia and Wikidata, and add what is found to the knowledge base."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        switch = parser.add_mutually_exclusive_group()
        switch.add_argument("--contact", help="turn look-ups on, with this e-mail address or URL for Wikimedia")
        switch.add_argument("--off", action="store_true", help="turn look-ups off")

    def handle_project(self, project: Project, **options: Any) -> None:
        if options["off"] or options["contact"] is not None:
            change_lookup(project, None, not options["off"], options["contact"])
        while is_due(project):
            run_in_foreground(project, JobKind.LOOK_UP)
        status = status_of(project)
        if not (status["enabled"] or options["off"]):
            raise RefusalError("Look-ups are off, since they send names to Wikimedia. Turn them on with --contact.")
        if status["paused_until"] and (status["names_waiting"] or status["pages_waiting"]):
            until = f"{status['paused_until']:%Y-%m-%d %H:%M:%S} UTC"
            raise RefusalError(f"{status['problem']} What was found is kept. Run this again after {until}.")
        self.stdout.write(json.dumps({name: value for name, value in status.items() if name != "paused_until"}))
