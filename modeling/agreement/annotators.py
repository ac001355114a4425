"""Agreement by person: every two annotators, and the team without each one."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from modeling.agreement import libraries
from modeling.agreement.coefficients import Agreement
from modeling.agreement.estimate import Counts, Estimate, Reason, Sample
from modeling.agreement.ratings import Codes, Ratings


def busiest(ratings: Ratings, limit: int) -> list[int]:
    """The annotators with the most answers, in their original order."""
    answers = np.bincount(ratings.annotator)
    return sorted(np.argsort(-answers, kind="stable")[: min(limit, np.count_nonzero(answers))].tolist())


def pairwise_kappas(ratings: Ratings, annotators: Sequence[int]) -> dict[tuple[int, int], Estimate]:
    """Cohen's (1960) kappa for every two of `annotators`, over the items that both answered."""
    answered, labels = {}, {}
    for annotator in annotators:
        own = ratings.where(ratings.annotator == annotator)
        answered[annotator] = own.item
        labels[annotator] = np.full(len(ratings.items), -1, dtype=np.int32)
        labels[annotator][own.item] = own.label
    kappas = {}
    for first, second in combinations(annotators, 2):
        shared = answered[first][labels[second][answered[first]] >= 0]
        counts = Counts(len(shared), 2 * len(shared), len(answered[first]) + len(answered[second]) - 2 * len(shared))
        kappas[first, second] = _cohen_kappa(ratings, shared, labels[first][shared], labels[second][shared], counts)
    return kappas


def kappa_without(ratings: Ratings, annotator: int) -> Estimate:
    """Fleiss' kappa had this annotator not taken part."""
    return Agreement(ratings, ratings.table - ratings.where(ratings.annotator == annotator).table).fleiss_kappa()


def _cohen_kappa(ratings: Ratings, shared: Codes, first: Codes, second: Codes, counts: Counts) -> Estimate:
    if counts.shortage:
        return Estimate(counts, reason=counts.shortage)
    of_first, of_second = (np.bincount(own, minlength=len(ratings.labels)) / len(shared) for own in (first, second))
    if np.count_nonzero(of_first + of_second) < 2:
        return Estimate(counts, reason=Reason.ONE_LABEL)
    agree = first == second
    observed, chance = float(agree.mean()), float(of_first @ of_second)
    from_library = libraries.cohen_kappa(first, second, (len(ratings.items), len(ratings.labels)))
    value = (observed - chance) / (1 - chance) if from_library is None else from_library
    influence = agree - observed - (1 - value) * (of_second[first] + of_first[second] - 2 * chance)
    sample = Sample.of(np.ones(len(shared)), None if ratings.cluster is None else ratings.cluster[shared])
    se = sample.error(influence) / len(shared) / (1 - chance)
    library = None if from_library is None else "statsmodels"
    return Estimate(counts, value, *sample.interval(value, se, chance), se, library=library)
