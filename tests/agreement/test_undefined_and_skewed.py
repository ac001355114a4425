import json
from dataclasses import replace

import pytest

from modeling.agreement.ratings import Ratings
from modeling.agreement.summary import by_annotator, by_label

CHANCE_CORRECTED = ["fleiss_kappa", "krippendorff_alpha", "gwet_ac1"]


def report(*items):
    """Each item is a string with one letter per annotator, or a space where they gave no answer."""
    ratings = Ratings.from_rows(
        (item, person, label)
        for item, labels in enumerate(items)
        for person, label in enumerate(labels)
        if label != " "
    )
    return json.loads(json.dumps(by_label(ratings) | by_annotator(ratings), allow_nan=False))


@pytest.mark.parametrize(
    ("items", "reason"), [((), "no_answers"), (("y ", "n ", " y", " n"), "no_overlap"), (("yn", "y "), "one_item")]
)
def test_too_little_shared_work_is_undefined_with_a_reason(items, reason):
    found = report(*items)
    for estimate in [*(found[name] for name in CHANCE_CORRECTED), *found["cohen_kappa"]]:
        assert (estimate["value"], estimate["reason_code"]) == (None, reason)
        assert estimate["reason"].endswith(".")


def test_one_label_only_is_undefined_but_raw_agreement_is_full():
    found = report(*["nnn"] * 20)
    assert {found[name]["reason_code"] for name in CHANCE_CORRECTED} == {"one_label"}
    assert {pair["reason_code"] for pair in found["cohen_kappa"]} == {"one_label"}
    assert found["percent_agreement"]["value"] == 1


def test_skewed_labels_show_prevalence_ac1_and_agreement_per_class_beside_kappa():
    found = report(*["nnn"] * 94, *["ynn", "nyn", "nny"] * 2)
    assert found["fleiss_kappa"]["low"] < 0 < found["fleiss_kappa"]["high"]
    assert found["gwet_ac1"]["value"] > 0.95
    no, yes = found["categories"]
    assert [no["prevalence"], yes["prevalence"]] == pytest.approx([0.98, 0.02])
    assert [no["agreement"]["value"], yes["agreement"]["value"]] == pytest.approx([288 / 294, 0])
    assert yes["agreement"]["high"] > 0.4


def test_items_with_one_answer_are_counted_as_left_out():
    kappa = report("yy   ", "nnn  ", "ynyy ", "nnnny", "y    ")["fleiss_kappa"]
    assert (kappa["items"], kappa["answers"], kappa["items_left_out"]) == (4, 14, 1)


def test_annotators_with_different_label_sets_are_compared_on_one_axis():
    assert report("ab", "ab", "bc", "bc")["cohen_kappa"][0]["value"] == pytest.approx(-1 / 3)


def test_confused_pairs_count_items_commonest_first():
    assert report("aab", "abb", "abc", "ccc")["confused"] == [
        {"labels": ["a", "b"], "items": 3},
        {"labels": ["a", "c"], "items": 1},
        {"labels": ["b", "c"], "items": 1},
    ]


def test_a_lone_answer_informs_chance_only_where_it_is_kept():
    rows = [(0, "a", "y"), (0, "b", "n"), *((item, person, "n") for item in range(1, 9) for person in "ab")]
    with_lone = Ratings.from_rows([*rows, (9, "a", "y")])
    without = by_label(Ratings.from_rows(rows))["fleiss_kappa"]
    assert by_label(with_lone)["fleiss_kappa"]["value"] > 0.5 > 0 > without["value"]
    assert by_label(replace(with_lone, keep_lone_answers=False))["fleiss_kappa"] == without | {"items_left_out": 1}
