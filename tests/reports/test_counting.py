"""Which answers a campaign's report counts."""

import hashlib

import pytest
from statsmodels.stats.inter_rater import fleiss_kappa

from annotation.exports.rows import Scope, answers
from annotation.labeling.adjudication import rule
from annotation.labeling.campaigns import change_state


def test_kappa_matches_statsmodels_and_an_item_with_one_answer_plays_no_part(answered, report):
    found = report(answered("yyy", "yyn", "nnn", "nny", "nnn", "y", ""))
    kappa = found["fleiss_kappa"]
    assert kappa["value"] == pytest.approx(fleiss_kappa([[3, 0], [2, 1], [0, 3], [1, 2], [0, 3]]))
    assert (kappa["items"], kappa["answers"], kappa["items_left_out"]) == (5, 15, 1)
    assert found["items"] == {"total": 7, "pending": 2, "settled": 5, "disputed": 0, "dropped": 0}
    people = [(person["name"], person["answers"], person["seconds"]["median"]) for person in found["annotators"]]
    assert people == [("ann", 6, 10), ("bob", 5, 20), ("cho", 5, 30)]


def test_a_revision_counts_until_a_ruling_and_the_rest_is_left_out_with_its_reason(study, report):
    campaign = study.campaign(entities=1)
    items = [person.next_item(campaign) for person in study.annotators]
    study.ann.answer(campaign, items[0], "not_emerging")
    study.ann.answer(campaign, items[0], "emerging", revision=1)
    study.bob.answer(campaign, items[1], "emerging")
    study.admin.answer(campaign, items[0], move="skip", skip_reason="unsure")
    rule(study.judge.user, campaign.items.get(), "not_emerging")
    study.bob.answer(campaign, items[1], "not_emerging", revision=1)
    study.cho.answer(campaign, items[2], "not_emerging")

    found = report(campaign)
    assert [(row["label"], row["answers"]) for row in found["categories"]] == [("emerging", 2)]
    left_out = {why: count for why, count in found["answers_left_out"].items() if count}
    assert left_out == {"revised": 1, "late": 1, "skipped": 1}


def test_gold_items_give_accuracy_and_stay_out_of_kappa(study, report):
    study.add_names(5, emerging=True)
    campaign = study.campaign(entities=0, practice=1, checks=2)
    study.ann.answer_all(campaign, "emerging")
    study.bob.answer_all(campaign, lambda item: "emerging" if item["practice"] else "not_emerging")

    found = report(campaign)
    assert found["percent_agreement"]["answers"] == 4
    assert (found["answers_left_out"]["practice"], found["answers_left_out"]["check"]) == (2, 4)
    assert [(one["practice"]["value"], one["check"]["value"]) for one in found["annotators"]] == [(1, 1), (1, 0)]


def test_a_dispute_shows_its_answers_only_once_the_item_is_full(study, answered, report):
    campaign = answered("gfc", "gf", kind="type")
    waiting = campaign.items.get(open=True)
    for name in ("dee", "eve", "fay"):
        study.person(name).answer(campaign, {"id": waiting.pk, "revision": 0}, move="skip", skip_reason="unsure")
    disputes = {row["entity"]: [one["label"] for one in row["answers"]] for row in report(campaign)["disputes"]}
    assert disputes == {"Zorvath 0": ["VideoGame", "Film", "Company"], "Zorvath 1": []}


def test_closing_freezes_the_report_with_a_hash_that_an_export_reproduces(study, answered, report):
    campaign = answered("yyy", "nnn", "yn")
    assert report(campaign)["answers_hash"] is None
    change_state(study.admin.user, campaign, "closed")
    frozen = report(campaign)
    rule(study.judge.user, campaign.items.get(outcome="disputed"), "emerging")
    assert report(campaign) == frozen
    assert frozen["items"]["disputed"] == 1

    numbers = {}
    lines = [
        f"{row['item']}\t{numbers.setdefault(row['annotator'], len(numbers) + 1)}\t{row['label']}\n"
        for row in answers(Scope(study.project))
        if row["counted"]
    ]
    assert frozen["answers_hash"] == hashlib.sha256("".join(lines).encode()).hexdigest()
