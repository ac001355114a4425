"""A statistic with its 95% interval and counts, or with the reason why it has no value."""

import math
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from scipy.special import ndtri, stdtrit

from modeling.agreement.ratings import Codes, Floats, Mask, Ratings

TAIL = 0.025
NO_SPREAD = 1e-6  # a standard error below this is rounding noise
SKEWED = 0.85  # above this chance agreement, a coefficient rests on the few items with a rare label
ENOUGH_RARE = 30


class Reason(StrEnum):
    NO_ANSWERS = "no_answers"
    NO_OVERLAP = "no_overlap"
    ONE_LABEL = "one_label"
    ONE_ITEM = "one_item"
    NO_DAY_PAIRS = "no_day_pairs"


EXPLANATIONS = {
    Reason.NO_ANSWERS: "There are no answers.",
    Reason.NO_OVERLAP: "No item was answered by two annotators.",
    Reason.ONE_LABEL: "Every answer is the same label, so chance alone explains the agreement.",
    Reason.ONE_ITEM: "Only one item was answered by two annotators.",
    Reason.NO_DAY_PAIRS: "No item was given a day by two annotators.",
}


@dataclass(frozen=True)
class Counts:
    """Items with two or more answers, their answers, and the items left out for having only one."""

    items: int
    answers: int
    items_left_out: int = 0

    @property
    def shortage(self) -> Reason | None:
        """Why no coefficient can be had from so little, if that is so."""
        if not self.items:
            return Reason.NO_OVERLAP if self.items_left_out else Reason.NO_ANSWERS
        return Reason.ONE_ITEM if self.items == 1 else None


@dataclass(frozen=True)
class Estimate:
    counts: Counts
    value: float | None = None
    low: float | None = None
    high: float | None = None
    se: float | None = None
    reason: Reason | None = None
    library: str | None = None  # the package that computed `value`, where one could

    def as_dict(self) -> dict[str, Any]:
        if self.reason:
            why = {"reason": EXPLANATIONS[self.reason], "reason_code": self.reason.value}
            return {"value": None} | why | vars(self.counts)
        figures = {"value": self.value, "low": self.low, "high": self.high, "se": self.se, "library": self.library}
        return figures | vars(self.counts)


@dataclass(frozen=True)
class Sample:
    """The independent units behind an estimate: its items, or the clusters that they were drawn in."""

    cluster: Codes | None
    units: int

    @classmethod
    def of(cls, used: Floats, cluster: Codes | None) -> "Sample":
        """`used` is non-zero for the items that the estimate rests on."""
        return cls(cluster, int(np.count_nonzero(used if cluster is None else np.bincount(cluster, used))))

    def error(self, influence: Floats) -> float:
        """The linearised standard error, from each item's share in the estimate's deviation."""
        totals = influence if self.cluster is None else np.bincount(self.cluster, influence)
        return self.error_from(float(np.square(totals).sum()))

    def error_from(self, sum_of_squares: float) -> float:
        return math.sqrt(max(sum_of_squares, 0) * self.units / max(self.units - 1, 1))

    def interval(self, value: float, se: float, chance: float = 0, floor: float = -1) -> tuple[float, float]:
        """Student's interval for a coefficient of the form (agreement - chance) / (1 - chance)."""
        if self.units < 2:
            return min(floor, value), 1.0
        if se > NO_SPREAD:
            margin = float(stdtrit(self.units - 1, 1 - TAIL)) * se
        else:
            # When every unit looks alike, as in perfect agreement, the formula claims certainty. Allow instead for
            # the largest share of different units that such a sample could have missed (Clopper and Pearson).
            margin = (1 - TAIL ** (1 / self.units)) / (1 - chance)
        low, high = value - margin, value + margin
        if chance > SKEWED and (rare := self.units * (1 - chance)) < ENOUGH_RARE:
            # Student's interval is far too narrow here. The coefficient is nearly a share of those few items.
            score_low, score_high = _wilson(min(max(value, 0), 1), rare)
            low, high = min(low, score_low), max(high, score_high)
        return max(low, min(floor, value)), min(high, 1.0)


def _wilson(observed: float, trials: float) -> tuple[float, float]:
    added = float(ndtri(1 - TAIL)) ** 2
    centre = trials * observed + added / 2
    margin = math.sqrt(added * (trials * observed * (1 - observed) + added / 4))
    return (centre - margin) / (trials + added), (centre + margin) / (trials + added)


def share(hits: Floats, totals: Floats, counts: Counts, cluster: Codes | None = None) -> Estimate:
    """The sum of `hits` over the sum of `totals`, each given per item."""
    if not counts.items:
        return Estimate(counts, reason=counts.shortage)
    value = float(hits.sum() / totals.sum())
    sample = Sample.of(totals, cluster)
    se = sample.error((hits - value * totals) / totals.sum())
    return Estimate(counts, value, *sample.interval(value, se, floor=0), se)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """`first` less `second`, which rest on separate items. Their margins combine as in Newcombe's method."""
    counts = Counts(*np.add(astuple(first.counts), astuple(second.counts)).tolist())
    if reason := first.reason or second.reason:
        return Estimate(counts, reason=reason)
    one, other = first.as_dict(), second.as_dict()
    value = one["value"] - other["value"]
    below = math.hypot(one["value"] - one["low"], other["high"] - other["value"])
    above = math.hypot(one["high"] - one["value"], other["value"] - other["low"])
    return Estimate(counts, value, value - below, value + above)


def answer_share(ratings: Ratings, hit: Mask) -> Estimate:
    """The share of the answers that `hit` marks."""
    totals = np.bincount(ratings.item, minlength=len(ratings.items))
    counts = Counts(int(np.count_nonzero(totals)), len(ratings))
    return share(np.bincount(ratings.item, hit, len(totals)), totals, counts, ratings.cluster)
