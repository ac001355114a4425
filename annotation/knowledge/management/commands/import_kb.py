from argparse import ArgumentParser
from datetime import date

from annotation.corpus.imports.command import ImportCommand
from annotation.jobs.models import JobKind
from annotation.knowledge.dumps import FORMATS


class Command(ImportCommand):
    help = (
        "Add to a knowledge-base snapshot: tables of names, aliases, types and creation dates, Wikipedia's title and "
        "redirect lists, or DBpedia's N-Triples. It also reads class tables and page views, and bz2."
    )
    kind = JobKind.IMPORT_KB
    files = "+"
    formats = FORMATS
    job_options = (*ImportCommand.job_options, "as_of", "other_language")

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--as-of", type=date.fromisoformat, metavar="DAY", help="of the snapshot (default: today)")
        parser.add_argument("--other-language", metavar="CODE", help="the titles are another Wikipedia's, such as de")
