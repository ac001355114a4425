"""Section 4.2: feature selection, balancing and a linear SVC."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.stats import ks_2samp
from sklearn.svm import LinearSVC

from modeling.faerber.features import Features

# The paper gives neither threshold. This variance is that of a feature which a twentieth of a class has.
_MIN_VARIANCE = 0.05 * 0.95
_SIGNIFICANCE = 0.05
_BINARY = (str, bool)

Indicator = tuple[str, object]


def _varying(rows: Sequence[Features]) -> set[Indicator]:
    counts = Counter(item for row in rows for item in row.items() if isinstance(item[1], _BINARY))
    return {item for item, count in counts.items() if count / len(rows) * (1 - count / len(rows)) >= _MIN_VARIANCE}


def select_features(true: Sequence[Features], false: Sequence[Features]) -> tuple[list[Indicator], list[str]]:
    """Binary features that vary within a class, and numeric ones whose distribution differs between the classes."""
    numeric = [name for name, value in true[0].items() if not isinstance(value, _BINARY)]
    differing = [
        name
        for name in numeric
        if ks_2samp([row[name] for row in true], [row[name] for row in false], method="asymp").pvalue < _SIGNIFICANCE
    ]
    # A feature that all of one class has, and none of the other, varies only over both.
    sample = [*true[: len(false)], *false[: len(true)]]
    return sorted(_varying(true) | _varying(false) | _varying(sample), key=str), differing


class Detector:
    """Trained when it is made. It needs rows of both classes."""

    def __init__(self, rows: Sequence[Features], labels: Sequence[bool], seed: int = 0) -> None:
        true, false = (
            [row for row, label in zip(rows, labels, strict=True) if label == side] for side in (True, False)
        )
        self.binary, self.numeric = select_features(true, false)
        size, random = min(len(true), len(false)), np.random.default_rng(seed)
        balanced = self._matrix(
            [side[index] for side in (true, false) for index in random.permutation(len(side))[:size]]
        )
        self._mean, spread = balanced.mean(axis=0), balanced.std(axis=0)
        self._scale = np.where((np.arange(len(spread)) < len(self.numeric)) & (spread > 0), spread, 1)
        self._svc = LinearSVC(dual=False).fit((balanced - self._mean) / self._scale, np.repeat([True, False], size))

    def _matrix(self, rows: Sequence[Features]) -> np.ndarray:
        # The constant keeps a column when the selection has left none.
        return np.array(
            [
                [*(row[name] for name in self.numeric), *(row.get(name) == value for name, value in self.binary), 1]
                for row in rows
            ],
            dtype=float,
        )

    def predict(self, rows: Sequence[Features]) -> np.ndarray:
        return self._svc.predict((self._matrix(rows) - self._mean) / self._scale)
