from datetime import UTC, datetime

import pytest

from annotation.labeling.models import Answer
from modeling.agreement.coefficients import Agreement
from modeling.agreement.ratings import Ratings


def test_types_are_measured_at_both_levels(answered, report):
    found = report(answered("ggf", "gff", "ccc", kind="type"))
    assert found["confused"] == [{"labels": ["Film", "VideoGame"], "items": 2}]
    assert found["fleiss_kappa"]["value"] == pytest.approx(1 / 3)
    assert found["coarse"]["fleiss_kappa"]["value"] == pytest.approx(1)


def test_first_days_get_distances_beside_the_exact_kappa(answered, report):
    found = report(answered("112", "13-", "---", kind="first_day"))
    assert found["percent_agreement"]["value"] == pytest.approx(4 / 9)
    assert found["first_day"]["within_one_day"]["value"] == 3 / 4
    assert found["first_day"]["median_distance"]["value"] == 1
    assert [band["pairs"] for band in found["first_day"]["distances"]] == [1, 2, 1, 0, 0]


def test_three_posts_with_the_same_answers_weigh_as_one_entity(answered, report):
    entities = "yyy", "nnn", "nny", "yyy"
    kappa = report(answered(*entities, kind="post", posts_per_entity=3))["fleiss_kappa"]
    rows = [(entity, *answer) for entity, given in enumerate(entities) for answer in enumerate(given)]
    assert kappa["items"] == 12
    assert kappa["se"] == pytest.approx(Agreement(Ratings.from_rows(rows)).fleiss_kappa().se)


def test_sway_compares_shown_proposals_with_hidden_ones(answered, report):
    campaign = answered("yyy", "nnn", "yyy", "ynn", "nyn", "yny", audit_share=0, strategy="random")
    campaign.items.update(model_label="emerging")
    campaign.items.filter(entity__name="Zorvath 1").update(model_label="not_emerging")
    campaign.items.filter(entity__name__gte="Zorvath 3").update(audit=True)
    found = report(campaign)
    assert (found["assisted"]["fleiss_kappa"]["value"], found["audit"]["fleiss_kappa"]["items"]) == (1, 3)
    sway = found["sway"]["matches_model"]
    assert sway["low"] < sway["value"] == pytest.approx(1 - 4 / 9)
    # An item that a strategy picked is assisted, but no fair comparison with the audit.
    campaign.items.filter(entity__name="Zorvath 0").update(picked=True, model_label="not_emerging")
    found = report(campaign)
    assert (found["assisted"]["matches_model"]["value"], found["picked_items"]) == (pytest.approx(2 / 3), 1)
    assert found["sway"]["matches_model"]["value"] == pytest.approx(1 - 4 / 9)


def test_an_item_belongs_to_the_period_of_its_last_answer_and_to_one_guideline(study, answered, report):
    campaign = answered("yyy", "nnn", "yyn", "nny", "nnn")
    Answer.objects.update(created_at=datetime(2025, 4, 1, 23, 30, tzinfo=UTC))
    later = Answer.objects.filter(item__entity__name__gte="Zorvath 2")
    later.exclude(item__entity__name="Zorvath 4", user=study.ann.user).update(
        created_at=datetime(2025, 4, 20, tzinfo=UTC), guideline_version=2
    )
    found = report(campaign)
    periods = [(row["from"], row["to"], row["fleiss_kappa"]["items"]) for row in found["periods"]]
    assert periods == [("2025-04-01", "2025-04-07", 2), ("2025-04-15", "2025-04-20", 3)]
    versions = [(row["version"], row["fleiss_kappa"]["value"]) for row in found["guidelines"]]
    assert versions == [(1, 1), (2, pytest.approx(-1 / 3)), (None, None)]


def test_the_odd_one_out_shows_in_every_figure_by_annotator(study, answered, report):
    found = report(answered("yyn", "nny", "yyy", "nnn", "yyn"))
    assert [row["value"] == 1 for row in found["kappa_without"]] == [False, False, True]
    assert [row["value"] == 1 for row in found["cohen_kappa"]] == [True, False, False]
    ann, bob, cho = (person["reliability"] for person in found["annotators"])
    assert ann == pytest.approx(bob) and cho < ann
