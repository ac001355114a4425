"""Agreement on first days, where two answers can be close without being equal."""

from datetime import date

import numpy as np

from modeling.agreement.coefficients import Agreement
from modeling.agreement.estimate import Counts, Estimate, Reason, share
from modeling.agreement.ratings import Codes, Ratings


def first_day_measures(ratings: Ratings, never: str) -> dict[str, Estimate]:
    """Labels are ISO dates or `never`. Distances are taken between every two days given to the same item."""
    found = Agreement(ratings.relabel(lambda label: label != never))
    measures = {"found_kappa": found.fleiss_kappa(), "found_agreement": found.percent_agreement()}

    item, distance = day_distances(ratings, never)
    pairs = np.bincount(item, minlength=len(ratings.items)).astype(float)
    is_day = np.array([label != never for label in ratings.labels], dtype=bool)[ratings.label]
    used = np.count_nonzero(pairs)
    answers = np.count_nonzero(is_day & (pairs[ratings.item] > 0))
    counts = Counts(int(used), int(answers), found.counts.items + found.counts.items_left_out - int(used))
    if not used:
        undefined = Estimate(counts, reason=Reason.NO_DAY_PAIRS)
        return measures | {"within_one_day": undefined, "median_distance": undefined}

    def within(days: float) -> Estimate:
        hits = np.bincount(item, distance <= days, len(ratings.items))
        return share(hits, pairs, counts, ratings.cluster)

    # Woodruff's interval: the median's bounds are the quantiles at one half, give or take the margin of a share there.
    median = float(np.median(distance))
    half = within(median).as_dict()
    margin = max(half["value"] - half["low"], half["high"] - half["value"])
    low, high = np.quantile(distance, np.clip([0.5 - margin, 0.5 + margin], 0, 1), method="inverted_cdf").tolist()
    spread = Estimate(counts, median, min(float(low), median), max(float(high), median))
    if counts.shortage:
        spread = Estimate(counts, reason=counts.shortage)
    return measures | {"within_one_day": within(1), "median_distance": spread}


def day_distances(ratings: Ratings, never: str) -> tuple[Codes, Codes]:
    """For every two days given to the same item: that item, and how many days lie between them."""
    days = np.array([0 if label == never else date.fromisoformat(label).toordinal() for label in ratings.labels], int)
    dated = ratings.where(days[ratings.label] > 0)
    first, second = dated.pairs()
    return dated.item[first], np.abs(days[dated.label[first]] - days[dated.label[second]])
