from argparse import ArgumentParser
from datetime import date

from annotation.corpus.imports.command import ImportCommand
from annotation.jobs.models import JobKind


class Command(ImportCommand):
    help = "Add a knowledge-base snapshot: names, aliases, types and creation dates."
    kind = JobKind.IMPORT_KB
    job_options = (*ImportCommand.job_options, "as_of")

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as-of", type=date.fromisoformat, metavar="DAY", help="of the snapshot (default: today)")
