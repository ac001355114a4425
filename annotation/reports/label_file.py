"""Reading a file of item, annotator and label, for the `agreement` and `consensus` commands."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from annotation.errors import RefusalError
from annotation.files.tables import BadRowError, Columns, Row, read_table
from annotation.files.values import id_of, text_of
from modeling.text import fold

COLUMNS = Columns(
    (("item", "item_id", "task", "task_id"), ("annotator", "annotator_id", "rater", "worker", "coder"), ("label",)),
    required=("item", "annotator", "label"),
)


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default="utf-8", help="of FILE (default: utf-8)")
    parser.add_argument(
        "--column", action="append", default=[], metavar="FIELD=HEADING", help="such as annotator=judge"
    )


@dataclass
class LabelFile:
    """Every value stays text. An empty label is no answer, and a repeated answer replaces the earlier one."""

    answers: dict[tuple[str, str], str] = field(default_factory=dict)
    empty: int = 0
    repeated: int = 0

    @classmethod
    def read(cls, path: Path, encoding: str, chosen: Sequence[str]) -> "LabelFile":
        """One bad row refuses the file, because a figure from the other rows would look right and be wrong."""
        labels, columns = cls(), COLUMNS.choose(dict(pair.partition("=")[::2] for pair in chosen))
        with path.open("rb", buffering=0) as source:
            for line, row in read_table(source, columns, encoding):
                try:
                    labels._add(row)
                except BadRowError as error:
                    raise RefusalError(f"{path}, line {line}: {error}") from None
        if not labels.answers:
            raise RefusalError(f"{path} holds no labels.")
        return labels

    def rows(self) -> Iterator[tuple[str, str, str]]:
        return ((item, annotator, label) for (item, annotator), label in self.answers.items())

    def warnings(self) -> Iterator[str]:
        if self.empty:
            yield f"Rows with an empty label, taken as missing answers: {self.empty:,}."
        if self.repeated:
            yield f"Rows that repeat an item and annotator: {self.repeated:,}. The last one counts."
        for column, values in zip(("items", "annotators", "labels"), zip(*self.rows(), strict=True), strict=True):
            yield from islice(
                (f"{one!r} and {other!r} count as different {column}." for one, other in _alike(values)), 5
            )

    def _add(self, row: Row | BadRowError) -> None:
        if isinstance(row, BadRowError):
            raise row
        key = normalize("NFC", id_of(row, "item")), normalize("NFC", id_of(row, "annotator"))
        if not all(key):
            raise BadRowError(f"{'annotator' if key[0] else 'item'} is missing")
        if label := normalize("NFC", text_of(row, "label").strip()):
            self.repeated += key in self.answers
            self.answers[key] = label
        else:
            self.empty += 1


def _alike(values: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Values that differ only in case, character width, or a closing "." or ".0"."""
    seen: dict[str, str] = {}
    for value in dict.fromkeys(values):
        if (first := seen.setdefault(fold(value).removesuffix(".0").removesuffix("."), value)) != value:
            yield first, value
