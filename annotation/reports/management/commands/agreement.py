import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson

from annotation.commands import FirstdayCommand
from annotation.errors import RefusalError
from annotation.labeling.models import Campaign
from annotation.projects.settings import project_named
from annotation.reports.current import Report, report_of
from annotation.reports.downloads import FORMATS, GROUP_TITLES, cells
from annotation.reports.figures import main_figures
from annotation.reports.label_file import LabelFile, add_reading_options
from modeling.agreement.ratings import Ratings
from modeling.agreement.summary import by_annotator, by_label


class Command(FirstdayCommand):
    help = "Measure the agreement in a file of labels, or in a campaign."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a CSV of item,annotator,label")
        add_reading_options(parser)
        parser.add_argument("--project", metavar="SLUG")
        parser.add_argument("--campaign", metavar="ID", help="its number or name (default: the newest with answers)")
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print every figure")
        output.add_argument("--format", choices=FORMATS, help="print one of a campaign's downloads")

    def needs_database(self, options: dict[str, Any]) -> bool:
        return bool(options["project"])

    def handle(self, *args: Any, file: Path | None, project: str | None, **options: Any) -> None:
        if project and not file:
            campaign = self._campaign(project, options["campaign"])
            report = report_of(campaign)
        elif not file or project:
            raise RefusalError("Give either a FILE or --project SLUG.")
        elif options["campaign"] or options["format"]:
            raise RefusalError("--campaign and --format go with --project, not with a FILE.")
        else:
            report = self._file_report(LabelFile.read(file, options["encoding"], options["column"]))

        if options["format"]:
            text = FORMATS[options["format"]][1](campaign, report)
        elif options["json"]:
            text = orjson.dumps(report, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()
        else:
            text = "".join(f"{line}\n" for line in _table(report))
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()

    def _file_report(self, labels: LabelFile) -> Report:
        for warning in labels.warnings():
            self.stderr.write(warning)
        ratings = Ratings.from_rows(labels.rows())
        counts = {"answers": len(ratings), "rows_left_out": {"empty": labels.empty, "repeated": labels.repeated}}
        return by_label(ratings) | by_annotator(ratings) | counts

    def _campaign(self, slug: str, wanted: str | None) -> Campaign:
        campaigns = list(project_named(slug).campaigns.order_by("-pk"))
        if not campaigns:
            raise RefusalError(f"The project {slug!r} has no campaigns.")
        known = ", ".join(f"{campaign.pk} ({campaign.name})" for campaign in campaigns)
        if wanted is None:
            chosen = next((campaign for campaign in campaigns if campaign.assignments.exists()), campaigns[0])
            if len(campaigns) > 1:
                self.stderr.write(f"This is campaign {chosen.pk}. --campaign chooses among: {known}.")
            return chosen
        fitting = [one for one in campaigns if str(one.pk) == wanted] or [
            one for one in campaigns if one.name == wanted
        ]
        if len(fitting) != 1:
            raise RefusalError(f"{wanted!r} does not name one campaign. The campaigns are: {known}.")
        return fitting[0]


def _table(report: Report) -> Iterator[str]:
    line = "{:<32} {:>9}  {:<18} {:>8} {:>9}".format
    for section, figures in groupby(main_figures(report), lambda figure: figure.section):
        yield line(GROUP_TITLES[section], "Value", "95% interval", "Items", "Left out")
        for figure in figures:
            title, value, interval, *counts = cells(figure)
            if figure.estimate["value"] is None:
                yield f"{line(f'  {title}', value, '', *counts)}  {interval}"
            else:
                yield line(f"  {title}", value, interval, *counts).replace("−", "-")
