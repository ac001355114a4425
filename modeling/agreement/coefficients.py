"""Agreement among any number of annotators on nominal labels.

The formulas and their linearised standard errors follow Gwet's irrCAC, with one difference: irrCAC lets the number of
items with a single answer vary too, which widens its intervals well past 95% coverage. Here that number is fixed.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from modeling.agreement import libraries
from modeling.agreement.estimate import Counts, Estimate, Reason, Sample, share
from modeling.agreement.ratings import Floats, Ratings


def reciprocal(values: Floats) -> Floats:
    """One over each value, and 0 for 0."""
    return np.divide(1, values, out=np.zeros(len(values)), where=values != 0)


class Agreement:
    """The coefficients of `ratings`, or of a part of their table of items by labels."""

    def __init__(self, ratings: Ratings, part: sparse.csr_array | None = None) -> None:
        table = ratings.table if part is None else part
        ones = np.ones(table.shape[1])
        answers = table @ ones
        lone = int(np.count_nonzero(answers == 1))
        self.counts = Counts(int(np.count_nonzero(answers > 1)), int(answers.sum()) - lone, lone)
        if lone and not ratings.keep_lone_answers:
            table = sparse.diags_array(answers > 1, dtype=float, format="csr") @ table
        self.table = table
        self.raters: Floats = table @ ones
        self.paired: Floats = (self.raters > 1).astype(float)
        self.rated: Floats = (self.raters > 0).astype(float)
        self.per_rater = reciprocal(self.raters)
        self.per_pair = reciprocal(self.raters * (self.raters - 1))
        # Per item, the share of its pairs of answers that agree.
        self.agreeing: Floats = (table.power(2) @ ones - self.raters) * self.per_pair
        self.sample = Sample.of(self.paired, ratings.cluster)

    @cached_property
    def prevalence(self) -> Floats:
        """Per label, its mean share of an item's answers."""
        return self.per_rater @ self.table / max(self.rated.sum(), 1)

    def coefficients(self) -> dict[str, Estimate]:
        return {
            "fleiss_kappa": self.fleiss_kappa(),
            "krippendorff_alpha": self.krippendorff_alpha(),
            "gwet_ac1": self.gwet_ac1(),
            "percent_agreement": self.percent_agreement(),
        }

    def percent_agreement(self) -> Estimate:
        """The share of an item's pairs of answers that agree, averaged over items."""
        return share(self.agreeing, self.paired, self.counts, self.sample.cluster)

    def fleiss_kappa(self) -> Estimate:
        """Fleiss (1971), in Gwet's form for unequal numbers of answers. With two annotators it is Scott's pi."""
        if reason := self._undefined(self.prevalence):
            return Estimate(self.counts, reason=reason)
        return self._beyond_chance(self.prevalence, libraries.fleiss_kappa(self.table))

    def gwet_ac1(self) -> Estimate:
        """Gwet (2008), over the labels that were used. Unlike kappa, it stays high when one label dominates."""
        if reason := self._undefined(self.prevalence):
            return Estimate(self.counts, reason=reason)
        return self._beyond_chance((1 - self.prevalence) / (np.count_nonzero(self.prevalence) - 1))

    def krippendorff_alpha(self) -> Estimate:
        """Krippendorff (2011), with the nominal metric. Items with a single answer play no part."""
        totals = self.paired @ self.table
        if reason := self._undefined(totals):
            return Estimate(self.counts, reason=reason)
        answers = self.counts.answers
        weight = self.raters * self.paired / answers
        prevalence = totals / answers
        observed, chance = float((weight * self.agreeing).sum()), float(prevalence @ prevalence)
        shortfall = (1 - observed) / (1 - chance)
        by_chance = self.table @ prevalence * self.per_rater
        se = self.sample.error(weight * (self.agreeing - observed - 2 * shortfall * (by_chance - chance))) / (
            1 - chance
        )
        from_library = libraries.krippendorff_alpha(self.table)
        value = 1 - shortfall * (1 - 1 / answers) if from_library is None else from_library
        library = None if from_library is None else "krippendorff"
        return Estimate(self.counts, value, *self.sample.interval(value, se, chance), se, library=library)

    def _undefined(self, label_totals: Floats) -> Reason | None:
        return self.counts.shortage or (Reason.ONE_LABEL if np.count_nonzero(label_totals) < 2 else None)

    def _beyond_chance(self, luck: Floats, from_library: float | None = None) -> Estimate:
        """`luck` is, per label, the probability that an answer with that label is matched by chance."""
        observed, chance = float(self.agreeing.sum()) / self.counts.items, float(self.prevalence @ luck)
        value = (observed - chance) / (1 - chance) if from_library is None else from_library
        in_observed = (self.agreeing - observed * self.paired) / self.counts.items
        in_chance = 2 * (self.table @ luck * self.per_rater - chance * self.rated) / self.rated.sum()
        se = self.sample.error(in_observed - (1 - value) * in_chance) / (1 - chance)
        library = None if from_library is None else "statsmodels"
        return Estimate(self.counts, value, *self.sample.interval(value, se, chance), se, library=library)
