import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from modeling.data import Bag, Example, Post, Typing
from modeling.evaluation import evaluate, typing_scores
from modeling.system import System
from modeling.training import train
from modeling.tree import builtin_types

pytestmark = pytest.mark.models

TYPES = [item for item in builtin_types() if item.name in ("Software", "Website", "VideoGame", "Company")]
NAMES = [start + end for start in ("Zor", "Quel", "Brin", "Tav", "Oss", "Mer") for end in ("via", "dlo", "rex", "vik")]


def example(day, name):
    """Streaming apps count as websites here, which only labels can teach."""
    text, kind = ("Download the {} app to stream music", "Website") if day % 2 else ("{} gameplay shown", "VideoGame")
    time = datetime(2024, 3, day, tzinfo=UTC)
    prevalent = (Post(f"invoices mention {name}", time.replace(year=2025)),)
    return Example(Bag(name, (Post(text.format(name), time),), cutoff=date(2024, 3, day)), prevalent, True, kind)


EXAMPLES = [example(day, name) for day, name in enumerate(NAMES, 1)]


def run(examples, **options):
    return train(examples, [], TYPES, language="en", **options)


@pytest.fixture(scope="module")
def first():
    return run(EXAMPLES)


def test_labels_give_a_system_that_beats_the_cold_one(first):
    scores = json.loads(json.dumps(first.scores))
    assert (first.better, scores["reason"]) == (True, "improved")
    assert scores["typing"]["n"] == scores["previous"]["typing"]["n"] == 6
    assert scores["typing"]["micro_f1"] > scores["previous"]["typing"]["micro_f1"]


def test_validation_is_on_the_latest_entities_whatever_their_order():
    examples = EXAMPLES[:18] + [replace(item, type="Company") for item in EXAMPLES[18:]]
    assert list(run(examples[::-1]).scores["typing"]["per_coarse"]) == ["GROUP"]


def test_the_same_data_gives_the_same_system_which_is_not_promoted_again(first):
    again = run(EXAMPLES, current=first.system)
    bags = [item.bag for item in EXAMPLES[:2]]
    assert (again.better, again.scores["reason"]) == (False, "no_new_data")
    assert again.system.read(bags, TYPES) == first.system.read(bags, TYPES)


def test_the_current_system_gets_no_credit_for_validation_rows_that_it_memorised(first):
    current = run(EXAMPLES[18:]).system
    remembered = evaluate(current, EXAMPLES[18:], TYPES)["selector"]["auc"]
    previous = run(EXAMPLES, current=current).scores["previous"]
    assert previous == first.scores["previous"]
    assert previous["selector"]["auc"] < remembered


def test_a_system_that_does_worse_on_the_latest_labels_is_not_promoted():
    apps = [replace(example(1 if index < 18 else 3, name), prevalent=()) for index, name in enumerate(NAMES)]
    trained = run(apps[:18] + [replace(item, type="Software") for item in apps[18:]])
    assert trained.scores["typing"]["micro_f1"] < trained.scores["previous"]["typing"]["micro_f1"]
    assert (trained.better, trained.scores["reason"]) == (False, "worse")


def test_without_labels_the_selector_still_learns():
    trained = run([Example(item.bag, item.prevalent) for item in EXAMPLES])
    assert trained.better
    assert trained.scores["typing"] is None
    assert trained.scores["selector"]["auc"] > trained.scores["previous"]["selector"]["auc"]


@pytest.mark.parametrize("examples", [[], [Example(EXAMPLES[0].bag, type="NoSuchType")]])
def test_nothing_is_learned_from_nothing(examples):
    trained = run(examples)
    assert (trained.better, trained.scores["reason"]) == (False, "nothing_to_learn")


@pytest.mark.parametrize(("family", "better"), [("default", True), ("paper", False)])
def test_a_handful_of_labels_promotes_only_the_default_models(family, better, tmp_path):
    trained = run(EXAMPLES[:2], family=family)
    assert (trained.better, trained.scores["reason"]) == (better, "too_few_to_validate")
    trained.system.save(tmp_path)
    assert type(System.load(tmp_path).typer).__name__ == {"default": "ClozeTyper", "paper": "ModularTyper"}[family]


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    run(EXAMPLES, progress=shares.append)
    assert shares == pytest.approx(sorted(shares))
    assert shares[-1] == pytest.approx(1)

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        run(EXAMPLES, progress=cancel)


def test_typing_scores_on_a_worked_example():
    guess = Typing((("Website", 0.7), ("Software", 0.2), ("Company", 0.06), ("VideoGame", 0.04)), ())
    assert typing_scores(EXAMPLES[:2], [guess, guess], TYPES) == {
        "n": 2,
        "micro_f1": 0.5,
        "top3": 0.5,
        "per_coarse": {"CREATIVEWORK": {"n": 2, "micro_f1": 0.5}},
        "confusions": [{"true": "VideoGame", "predicted": "Website", "n": 1}],
        "calibration_error": pytest.approx(0.2),
        "cases": [("Zorvia", "Website", "Website", 0.7), ("Zordlo", "VideoGame", "Website", 0.7)],
    }
