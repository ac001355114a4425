import json
from collections import Counter

import numpy as np
import pytest

from benchmarks.agreement import DATA, best_baseline, consensus_accuracy
from modeling.agreement.consensus import Consensus, dawid_skene


def simulate(items, labels, skills):
    random = np.random.default_rng(0)
    truth = random.integers(labels, size=items).tolist()
    rows = [
        (item, person, label if random.random() < skill else int(random.integers(labels)))
        for item, label in enumerate(truth)
        for person, skill in enumerate(skills)
    ]
    return rows, truth


@pytest.mark.skipif(not (DATA / "crowd").exists(), reason="The crowd labels are not in ../shared/data.")
def test_it_is_within_half_a_point_of_the_better_baseline_on_six_crowd_sets():
    expected = json.loads((DATA / "crowd" / "expected.json").read_text())
    gaps = {name: consensus_accuracy(name) - best_baseline(figures) for name, figures in expected.items()}
    assert len(gaps) == 6
    assert min(gaps.values()) >= -0.005, gaps


@pytest.mark.parametrize("labels", [3, 185])
def test_it_finds_who_is_reliable_and_beats_the_majority(labels):
    rows, truth = simulate(1000, labels, [0.4, 0.6, 0.9])
    consensus = dawid_skene(rows)
    right = np.mean([consensus.labels[item][0] == label for item, label in enumerate(truth)])
    votes = [Counter(row[2] for row in rows[start : start + 3]) for start in range(0, len(rows), 3)]
    assert (
        right > np.mean([vote.most_common(1)[0][0] == label for vote, label in zip(votes, truth, strict=True)]) + 0.03
    )
    assert np.mean([confidence for _, confidence in consensus.labels.values()]) == pytest.approx(right, abs=0.05)
    expected = [skill + (1 - skill) / labels for skill in (0.4, 0.6, 0.9)]
    assert list(consensus.reliability.values()) == pytest.approx(expected, abs=0.05)


def test_with_few_items_it_is_a_majority_vote_that_admits_doubt():
    answers = {"all": "yyy", "two": "nny", "other two": "nyy", "alone": "n"}
    labels = dawid_skene((item, *answer) for item, given in answers.items() for answer in enumerate(given)).labels
    assert {item: label for item, (label, _) in labels.items()} == {
        "all": "y",
        "two": "n",
        "other two": "y",
        "alone": "n",
    }
    assert 0.5 < labels["two"][1] < labels["all"][1] < 1


def test_no_rows_one_label_and_a_repeated_row_are_handled():
    assert dawid_skene([]) == Consensus({}, {})
    assert dawid_skene([(1, "a", "first"), (1, "a", "last"), (1, "b", "last")]).labels == {1: ("last", 1)}
