"""From single answers to a verdict, with a fixed overlap of 3 or an adaptive one."""

import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import TypeVar

from benchmarks.datasets import DATA
from modeling.agreement.coefficients import Agreement
from modeling.agreement.ratings import Ratings

Label = TypeVar("Label")

OVERLAP = 3
_DRAWS = 20


def asked(replies: Sequence[Label], adaptive: bool) -> Sequence[Label]:
    return replies[: 2 if adaptive and replies[0] == replies[1] else OVERLAP]


def majority(answers: Sequence[Label]) -> Label | None:
    label, count = Counter(answers).most_common(1)[0]
    return label if count > 1 else None


def _kappa(items: Sequence[Sequence[str]]) -> float:
    rows = [(item, person, label) for item, labels in enumerate(items) for person, label in enumerate(labels)]
    return Agreement(Ratings.from_rows(rows)).coefficients()["fleiss_kappa"].value or 0.0


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _crowd_figures(folder: Path) -> Iterator[dict[str, float]]:
    """For each random choice and order of three of the people who really answered an item."""
    answers: dict[str, dict[str, str]] = defaultdict(dict)
    for row in _rows(folder / "labels.csv"):
        answers[row["item"]][row["annotator"]] = row["label"]
    truth = {row["item"]: row["label"] for row in _rows(folder / "truth.csv") if len(answers[row["item"]]) >= OVERLAP}
    for chance in map(random.Random, range(_DRAWS)):
        fixed = [chance.sample(list(answers[item].values()), OVERLAP) for item in truth]
        adaptive = [asked(replies, adaptive=True) for replies in fixed]
        yield {
            "answers per item": fmean(map(len, adaptive)),
            "right, overlap 3": fmean(majority(one) == true for one, true in zip(fixed, truth.values(), strict=True)),
            "right, adaptive": fmean(majority(one) == true for one, true in zip(adaptive, truth.values(), strict=True)),
            "kappa, overlap 3": _kappa(fixed),
            "kappa, adaptive": _kappa([replies[:2] for replies in adaptive]),
            "kappa with tiebreaks": _kappa(adaptive),
        }


def replay_crowds() -> dict[str, dict[str, float]]:
    folders = sorted(path.parent for path in (DATA / "crowd").glob("*/labels.csv"))
    draws = {folder.name: list(_crowd_figures(folder)) for folder in folders}
    return {name: {key: fmean(row[key] for row in rows) for key in rows[0]} for name, rows in draws.items()}
