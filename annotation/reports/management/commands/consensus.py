import re
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.commands import FirstdayCommand
from annotation.files.spreadsheet import csv_lines
from annotation.reports.label_file import LabelFile, add_reading_options
from modeling.agreement.consensus import dawid_skene


def _cell(text: str) -> str | int:
    """A label such as -1 is no formula, so it is written without the apostrophe that guards spreadsheets."""
    return int(text) if re.fullmatch(r"-[1-9][0-9]{0,14}", text) else text


class Command(FirstdayCommand):
    help = "Print each item's likeliest label and its probability, by Dawid-Skene with priors."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="a CSV of item,annotator,label")
        add_reading_options(parser)
        parser.add_argument("--reliability", action="store_true", help="print annotator,reliability instead")

    def needs_database(self, options: dict[str, Any]) -> bool:
        return False

    def handle(self, *args: Any, file: Path, encoding: str, reliability: bool, **options: Any) -> None:
        labels = LabelFile.read(file, encoding, options["column"])
        for warning in labels.warnings():
            self.stderr.write(warning)
        consensus = dawid_skene(labels.rows())
        rows: list[tuple]
        if reliability:
            rows = [("annotator", "reliability")]
            rows += [(annotator, round(value, 4)) for annotator, value in consensus.reliability.items()]
        else:
            rows = [("item", "label", "confidence")]
            rows += [(_cell(item), _cell(label), round(p, 4)) for item, (label, p) in consensus.labels.items()]
        sys.stdout.buffer.write("".join(csv_lines(rows)).encode())
        sys.stdout.buffer.flush()
