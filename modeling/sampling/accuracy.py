"""What scored predictions say: how often a model is right, when to trust it, and whether labels still help it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import NamedTuple

WANTED_PRECISION = 0.9
FEWEST_CASES = 20
# Labels have stopped paying once doubling them surely bought less accuracy than this.
WORTHWHILE_GAIN = 0.03
_BINS = 5
_Z = NormalDist().inv_cdf(0.975)


class Case(NamedTuple):
    truth: str
    guess: str
    p: float

    @property
    def right(self) -> bool:
        return self.truth == self.guess


@dataclass(frozen=True)
class Share:
    """An estimate from `n` cases, with its 95% interval."""

    value: float
    low: float
    high: float
    n: int


def accuracy(cases: Sequence[Case]) -> Share:
    """With Wilson's interval. There must be a case."""
    count, right = len(cases), sum(case.right for case in cases)
    centre, total = right + _Z**2 / 2, count + _Z**2
    margin = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return Share(right / count, max(0, (centre - margin) / total), min(1, (centre + margin) / total), count)


def gain(pairs: Sequence[tuple[Case, Case]]) -> Share:
    """How much more often the second of each pair is right, with the interval of Agresti and Min (2005)."""
    fixed, broken = changes(pairs)
    total = len(pairs) + 2
    centre, margin = (
        (fixed - broken) / total,
        _Z * math.sqrt(fixed + broken + 1 - (fixed - broken) ** 2 / total) / total,
    )
    return Share((fixed - broken) / len(pairs), centre - margin, centre + margin, len(pairs))


def changes(pairs: Iterable[tuple[Case, Case]]) -> tuple[int, int]:
    """How many cases went from wrong to right, and how many from right to wrong."""
    steps = [after.right - before.right for before, after in pairs]
    return steps.count(1), steps.count(-1)


def advice(doubling: Share | None) -> str:
    """What the gain from the last doubling of the labels says about the next."""
    if doubling is None or doubling.n < FEWEST_CASES:
        return "too_early"
    if doubling.high < WORTHWHILE_GAIN:
        return "stop"
    return "go_on" if doubling.low > 0 else "unclear"


def calibration(cases: Sequence[Case]) -> list[tuple[float, Share]]:
    """For each fifth of the probability scale that has cases: their mean probability, and their accuracy."""
    bins: dict[int, list[Case]] = {}
    for case in sorted(cases, key=lambda case: case.p):
        bins.setdefault(min(int(case.p * _BINS), _BINS - 1), []).append(case)
    return [(fmean(case.p for case in members), accuracy(members)) for members in bins.values()]


def confident_from(cases: Sequence[Case]) -> tuple[float, Share] | None:
    """The lowest probability from which on guesses had the wanted precision, and that precision."""
    ranked = sorted(cases, key=lambda case: -case.p)
    right = size = 0
    for count, case in enumerate(ranked, 1):
        right += case.right
        tied = count < len(ranked) and ranked[count].p == case.p
        if case.right and not tied and count >= FEWEST_CASES and right / count >= WANTED_PRECISION:
            size = count
    return (ranked[size - 1].p, accuracy(ranked[:size])) if size else None
