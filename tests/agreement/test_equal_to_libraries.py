"""Our formulas take over where a table is beyond the libraries, so they must give the same where it is not."""

from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from statsmodels.stats import inter_rater

from modeling.agreement.annotators import kappa_without, pairwise_kappas
from modeling.agreement.categories import categories
from modeling.agreement.coefficients import Agreement
from modeling.agreement.libraries import MAX_CELLS
from modeling.agreement.ratings import Ratings

quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)
MISSING = -1


def grids(labels, annotators=(2, 5)):
    return st.integers(*annotators).flatmap(
        lambda width: st.lists(st.lists(labels, min_size=width, max_size=width), min_size=3, max_size=12).map(np.array)
    )


def rated(grid, items=None):
    """Items that nobody answered change no figure, but enough of them make the table too large for the libraries."""
    item, annotator = np.nonzero(grid != MISSING)
    return Ratings(item, annotator, grid[item, annotator], range(items or len(grid)), range(grid.shape[1]), range(4))


@quick
@given(grids(st.integers(0, 3)))
def test_fleiss_kappa_equals_statsmodels(grid):
    assume(np.ptp(grid))
    small, large = (Agreement(rated(grid, items)).fleiss_kappa() for items in (None, MAX_CELLS // 3))
    assert (small.library, large.library) == ("statsmodels", None)
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(grid)[0])
    assert [small.value, large.value] == pytest.approx([expected, expected])


@quick
@given(grids(st.integers(MISSING, 3)))
def test_alpha_equals_krippendorff_with_answers_missing(grid):
    small, large = (Agreement(rated(grid, items)).krippendorff_alpha() for items in (None, MAX_CELLS // 3))
    assume(not small.reason)
    assert (small.library, large.library) == ("krippendorff", None)
    expected = krippendorff.alpha(np.where(grid == MISSING, np.nan, grid).T, level_of_measurement="nominal")
    assert [small.value, large.value] == pytest.approx([expected, expected])


@quick
@given(grids(st.integers(0, 3), annotators=(2, 2)))
def test_cohen_kappa_and_its_error_equal_statsmodels(grid):
    assume(np.ptp(grid[:, 0]) and np.ptp(grid[:, 1]))
    small, large = (pairwise_kappas(rated(grid, items), [0, 1])[0, 1] for items in (None, MAX_CELLS // 3))
    assert (small.library, large.library) == ("statsmodels", None)
    with np.errstate(all="ignore"):
        expected = inter_rater.cohens_kappa(inter_rater.to_table(grid, bins=4)[0])
    assert [small.value, large.value] == pytest.approx([expected.kappa, expected.kappa])
    assert large.se**2 * (len(grid) - 1) / len(grid) == pytest.approx(expected.var_kappa)


@quick
@given(grids(st.integers(MISSING, 3)), st.booleans())
def test_a_category_kappa_is_kappa_for_that_label_against_the_rest(grid, clustered):
    ratings = replace(rated(grid), cluster=np.arange(len(grid)) // 2 if clustered else None)
    for category in categories(Agreement(ratings)):
        expected = Agreement(ratings.relabel(category.label.__eq__)).fleiss_kappa()
        assert category.kappa.reason == expected.reason
        assert [category.kappa.value, category.kappa.se] == pytest.approx([expected.value, expected.se], abs=1e-6)


@quick
@given(grids(st.integers(MISSING, 3)))
def test_kappa_without_someone_is_kappa_of_the_others(grid):
    assert kappa_without(rated(grid), 0) == Agreement(rated(grid[:, 1:])).fleiss_kappa()
