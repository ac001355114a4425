"""Section 4.3: F1 and accuracy for each series length, as in the paper's Tables 1 and 3."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import StratifiedShuffleSplit

from modeling.data import Progress, no_progress
from modeling.faerber.detector import Detector
from modeling.faerber.features import Features, features
from modeling.faerber.series import LENGTHS, Series

FEWEST_PER_CLASS = 8
_SPLITS = 5
_TEST_SHARE = 0.25


@dataclass(frozen=True)
class Scores:
    """A score is None where a class has too few series."""

    length: int
    true: int
    false: int
    f1: float | None = None
    accuracy: float | None = None
    f1_by_time: float | None = None  # trained on the first three quarters of the series, tested on the last
    f1_always_true: float | None = None


def _trial(rows: list[Features], labels: np.ndarray, train: np.ndarray, test: np.ndarray) -> tuple[float, float]:
    guesses = Detector([rows[index] for index in train], labels[train].tolist()).predict([rows[at] for at in test])
    return f1_score(labels[test], guesses, zero_division=0), accuracy_score(labels[test], guesses)


def _score(series: Sequence[Series], length: int) -> Scores:
    long_enough = [one for one in series if len(one.posts) >= length]
    long_enough.sort(key=lambda one: (one.posts[length - 1].time, one.name))
    labels = np.array([one.emerging for one in long_enough], dtype=bool)
    true, false = int(labels.sum()), int((~labels).sum())
    if min(true, false) < FEWEST_PER_CLASS:
        return Scores(length, true, false)
    rows = [features(one, length) for one in long_enough]
    splits = StratifiedShuffleSplit(_SPLITS, test_size=_TEST_SHARE, random_state=0).split(labels, labels)
    f1, accuracy = np.mean([_trial(rows, labels, train, test) for train, test in splits], axis=0).tolist()
    early, late = np.split(np.arange(len(rows)), [round(len(rows) * (1 - _TEST_SHARE))])
    possible = np.bincount(labels[early], minlength=2).min() > 1 and labels[late].any()
    by_time = _trial(rows, labels, early, late)[0] if possible else None
    return Scores(length, true, false, f1, accuracy, by_time, 2 * true / (2 * true + false))


def score_lengths(series: Sequence[Series], progress: Progress = no_progress) -> list[Scores]:
    table = []
    for number, length in enumerate(LENGTHS):
        progress(number / len(LENGTHS))
        table.append(_score(series, length))
    return table


def as_markdown(table: Sequence[Scores]) -> str:
    def percent(field: str) -> list[str]:
        return ["–" if (value := getattr(row, field)) is None else f"{100 * value:.1f}" for row in table]

    lines = {
        "Series length": [str(row.length) for row in table],
        "---": ["---:"] * len(table),
        "True": [f"{row.true:,}" for row in table],
        "False": [f"{row.false:,}" for row in table],
        "F1 (%)": percent("f1"),
        "Accuracy (%)": percent("accuracy"),
        "F1, split by time (%)": percent("f1_by_time"),
        'F1 of always "true" (%)': percent("f1_always_true"),
    }
    return "\n".join(f"| {' | '.join([title, *cells])} |" for title, cells in lines.items())
