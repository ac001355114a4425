"""The values that statsmodels and krippendorff can compute. Each function returns None for a table beyond them.

Both take dense tables, and statsmodels needs a second and 100 MB to load, so they are imported on first use.
"""

import numpy as np
from scipy import sparse

from modeling.agreement.ratings import Codes

MAX_CELLS = 200_000  # items x labels
MAX_CUBE_CELLS = 1_000_000  # krippendorff holds several arrays of items x labels x labels
# A process that cannot spare that memory turns this off, and gets the same values from our own formulas.
use_statsmodels = True


def fleiss_kappa(table: sparse.csr_array) -> float | None:
    if not use_statsmodels or table.shape[0] * table.shape[1] > MAX_CELLS:
        return None
    counts = table.toarray()
    counts = counts[counts.any(axis=1)]
    if np.ptp(counts.sum(axis=1)):  # statsmodels needs the same number of answers on every item
        return None
    from statsmodels.stats import inter_rater

    return float(inter_rater.fleiss_kappa(counts))


def krippendorff_alpha(table: sparse.csr_array) -> float | None:
    if table.shape[0] * table.shape[1] ** 2 > MAX_CUBE_CELLS:
        return None
    import krippendorff

    return float(krippendorff.alpha(value_counts=table.toarray().astype(int), level_of_measurement="nominal"))


def cohen_kappa(first: Codes, second: Codes, shape: tuple[int, int]) -> float | None:
    """`shape` is that of the whole table of items by labels, which the two annotators' labels are part of."""
    items, labels = shape
    if not use_statsmodels or max(items, labels) * labels > MAX_CELLS:
        return None
    from statsmodels.stats import inter_rater

    # One axis of labels serves both annotators; separate axes give a wrong value without a word.
    crossed = np.bincount(first * labels + second, minlength=labels**2).reshape(labels, labels)
    return float(inter_rater.cohens_kappa(crossed, return_results=False))
