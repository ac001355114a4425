import pytest

from modeling.agreement.days import first_day_measures
from modeling.agreement.ratings import Ratings


def measures(*items):
    rows = [(item, person, label) for item, labels in enumerate(items) for person, label in enumerate(labels)]
    return first_day_measures(Ratings.from_rows(rows), "never")


def test_distances_are_taken_between_days_and_never_is_judged_apart():
    found = measures(
        ["2023-02-28", "2023-03-01", "2023-03-10"],
        ["2023-12-31", "2023-12-31", "never"],
        ["never", "never", "2023-05-05"],
        ["never", "never", "never"],
    )
    assert found["within_one_day"].value == 2 / 4
    median = found["median_distance"]
    assert (median.low, median.value, median.high) == (0, 5, 10)
    assert (median.counts.items, median.counts.answers, median.counts.items_left_out) == (2, 5, 2)
    assert found["found_agreement"].value == pytest.approx(2 / 3)
    assert found["found_kappa"].value == pytest.approx(1 / 3)


def test_the_medians_interval_narrows_with_more_items():
    median = measures(*(["2023-01-01", f"2023-01-{1 + item % 21:02}"] for item in range(420)))["median_distance"]
    assert (median.low, median.value, median.high) == (9, 10, 11)


@pytest.mark.parametrize("items", [[], [["never", "2023-01-01"], ["never", "never"]]])
def test_without_two_days_on_an_item_there_is_no_distance(items):
    assert measures(*items)["median_distance"].reason == "no_day_pairs"
