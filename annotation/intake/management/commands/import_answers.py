from argparse import ArgumentParser
from typing import Any

from annotation.corpus.imports.command import ImportCommand, Pairs
from annotation.formats.choosing import ANSWER_FORMATS
from annotation.jobs.models import JobKind
from annotation.labeling.models import KindName


class Command(ImportCommand):
    help = "Add answers that were collected elsewhere: a table of item, annotator and label, or Label Studio's export."
    kind = JobKind.IMPORT_ANSWERS
    files = "+"
    formats = tuple(ANSWER_FORMATS)
    job_options = (*ImportCommand.job_options, "question", "campaign", "labels")

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--kind", dest="question", required=True, choices=KindName.values, help="the question that was asked"
        )
        parser.add_argument("--campaign", metavar="NAME", help="created if it is new (default: Imported: KIND)")
        parser.add_argument("--label", dest="labels", action=Pairs, metavar="OLD=NEW", help="what a label means")

    def summary(self, result: dict[str, Any]) -> str:
        if foreign := result.pop("foreign_types", None):
            self.stderr.write(f"These labels count for agreement, but are no types and train no model: {foreign}")
        campaign = result.pop("campaign", None)
        return super().summary(result) + (f" (campaign {campaign})" if campaign else "")
