"""The statistics as plain data, ready for JSON. Labels and annotators appear under their own names."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from modeling.agreement.annotators import busiest, kappa_without, pairwise_kappas
from modeling.agreement.categories import categories, confusions
from modeling.agreement.coefficients import Agreement
from modeling.agreement.estimate import Estimate
from modeling.agreement.ratings import Ratings

COMPARED_ANNOTATORS = 24  # pairs grow with the square, so only the busiest annotators are compared
CONFUSED_PAIRS = 10


def as_dicts(estimates: Mapping[str, Estimate]) -> dict[str, dict[str, Any]]:
    return {name: estimate.as_dict() for name, estimate in estimates.items()}


def by_label(ratings: Ratings) -> dict[str, Any]:
    """The four coefficients, then each label's figures and the most confused pairs."""
    agreement, labels = Agreement(ratings), ratings.labels
    return as_dicts(agreement.coefficients()) | {
        "categories": [
            vars(category)
            | {
                "label": labels[category.label],
                "kappa": category.kappa.as_dict(),
                "agreement": category.agreement.as_dict(),
            }
            for category in categories(agreement)
        ],
        "confused": [
            {"labels": [labels[pair.first], labels[pair.second]], "items": pair.items}
            for pair in confusions(agreement, CONFUSED_PAIRS)
        ],
    }


def by_annotator(ratings: Ratings) -> dict[str, Any]:
    """Cohen's kappa for every two annotators, and Fleiss' kappa without each."""
    compared, names = busiest(ratings, COMPARED_ANNOTATORS), ratings.annotators
    return {
        "annotators_not_compared": int(np.count_nonzero(np.bincount(ratings.annotator))) - len(compared),
        "cohen_kappa": [
            {"annotators": [names[first], names[second]]} | kappa.as_dict()
            for (first, second), kappa in pairwise_kappas(ratings, compared).items()
        ],
        "kappa_without": [{"annotator": names[one]} | kappa_without(ratings, one).as_dict() for one in compared],
    }
