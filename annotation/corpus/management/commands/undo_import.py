from argparse import ArgumentParser
from typing import Any

from annotation.commands import ProjectCommand, at_least
from annotation.corpus.imports.undoing import check_undoable, undoable
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.projects.models import Project


class Command(ProjectCommand):
    help = "Undo an import of posts, entities, types or answers. Without JOB, list those that can be undone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("job", nargs="?", type=at_least(1), metavar="JOB", help="the import's number")

    def handle_project(self, project: Project, **options: Any) -> None:
        if options["job"] is None:
            for job in undoable(project):
                self.stdout.write(f"{job.pk}\t{job.created_at:%Y-%m-%d %H:%M}\t{job.kind}\t{job.params['name']}")
            return
        job = check_undoable(project, options["job"])
        counts = run_in_foreground(project, JobKind.UNDO_IMPORT, job=job.pk, name=job.params["name"])["undone"]
        words = {"kept": "kept, because items need them", "restored": "restored"}
        said = (
            f"{count} {words.get(name) or name.replace('_', ' ') + ' removed'}"
            for name, count in sorted(counts.items())
        )
        self.stdout.write(f"{job.params['name']}: {', '.join(said) or 'nothing was left to undo'}")
