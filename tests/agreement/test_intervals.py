from dataclasses import replace

import numpy as np
import pytest

from benchmarks.agreement import Study
from modeling.agreement.coefficients import Agreement
from modeling.agreement.ratings import Ratings


@pytest.mark.parametrize(
    "study", [Study((0.75, 0.25), 0.8), Study((0.5, 0.3, 0.2), 0.8, annotators=4, missing=0.35)], ids=["full", "gaps"]
)
def test_intervals_cover_the_truth_93_to_97_percent_of_the_time_at_200_items(study):
    coverage = study.coverage(runs=2000, seed=0)
    assert len(coverage) == 6
    assert all(0.93 <= share <= 0.97 for share in coverage.values()), coverage


def test_kappas_interval_holds_when_one_label_is_rare():
    assert Study((0.98, 0.02), 0.7).coverage(runs=400, seed=0)["fleiss_kappa"] >= 0.93


def test_copies_of_an_item_in_one_cluster_add_no_certainty():
    rows = [(item, person, item % 2 if person else item % 3 % 2) for item in range(40) for person in range(3)]
    copies = Ratings.from_rows(
        [((item, copy), person, label) for item, person, label in rows for copy in range(4)], lambda item: item[0]
    )
    original = Agreement(Ratings.from_rows(rows)).fleiss_kappa()
    clustered = Agreement(copies).fleiss_kappa()
    assert [clustered.low, clustered.high] == pytest.approx([original.low, original.high])
    assert Agreement(replace(copies, cluster=None)).fleiss_kappa().se < 0.55 * original.se


def test_perfect_agreement_does_not_claim_certainty():
    lows = []
    for items in (10, 100):
        ratings = Ratings.from_rows((item, person, item % 2) for item in range(items) for person in range(3))
        estimates = Agreement(ratings).coefficients().values()
        assert [(estimate.value, estimate.high) for estimate in estimates] == [(1, 1)] * 4
        lows.append([estimate.low for estimate in estimates])
    assert np.all(np.less(*lows)) and max(lows[1]) < 0.97


def test_an_interval_stays_within_minus_one_and_one():
    kappa = Agreement(Ratings.from_rows([(1, "a", 0), (1, "b", 1), (2, "a", 1), (2, "b", 1)])).fleiss_kappa()
    assert (kappa.low, kappa.high) == (-1, 1)
