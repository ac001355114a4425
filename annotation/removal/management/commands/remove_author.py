from argparse import ArgumentParser
from typing import Any

from annotation.commands import ProjectCommand
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.projects.models import Project
from annotation.removal.removing import job_params


class Command(ProjectCommand):
    help = "Remove a person's posts and the reposts of them, for good, and keep later ones out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("author", help="as in the posts' author field; case and a leading @ do not matter")
        super().add_arguments(parser)

    def handle_project(self, project: Project, **options: Any) -> None:
        result = run_in_foreground(project, JobKind.REMOVE_AUTHOR, **job_params(options["author"]))
        self.stdout.write("{deleted} posts deleted, {blanked} blanked because an item shows them".format(**result))
        if not any(result.values()):
            self.stderr.write("No post has this author. Check the spelling; later posts by that name are kept out.")
