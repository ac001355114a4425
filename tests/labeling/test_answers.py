import pytest

from annotation.labeling.models import Answer


def test_sending_an_answer_again_writes_once_and_gives_the_same_reply(study):
    """FAULTS 1."""
    campaign = study.campaign()
    item = study.ann.next_item(campaign)
    assert study.ann.answer(campaign, item, "emerging", key="k") == study.ann.answer(
        campaign, item, "emerging", key="k"
    )
    assert study.ann.answer(campaign, item, "not_emerging", key="k", status=409)["code"] == "key_reused"
    assert Answer.objects.count() == 1


def test_an_edit_from_a_stale_tab_is_refused(study):
    """FAULTS 2."""
    campaign = study.campaign()
    item = study.ann.next_item(campaign)
    study.ann.answer(campaign, item, "emerging")
    assert study.ann.answer(campaign, item, "not_emerging", status=409)["code"] == "stale"
    assert Answer.objects.get().label == "emerging"


def test_undo_withdraws_the_verdict_and_every_revision_stays(study):
    """FAULTS 33."""
    campaign = study.campaign(entities=1, preset="solo")
    item = study.ann.next_item(campaign)
    study.ann.answer(campaign, item, "not_emerging")
    assert campaign.items.get().verdict == "not_emerging"
    study.ann.answer(campaign, item, move="undo", revision=1)
    assert campaign.items.get().verdict == ""
    study.ann.answer_all(campaign, "emerging")
    assert campaign.items.get().verdict == "emerging"
    assert list(Answer.objects.order_by("revision").values_list("label", flat=True)) == ["not_emerging", "", "emerging"]


def test_an_answer_records_what_was_shown_and_the_guideline_seen(study):
    campaign = study.campaign(entities=1)
    item = study.ann.next_item(campaign)
    study.admin.api("PUT", f"campaigns/{campaign.pk}/guideline/", {"text": "Second thoughts"})
    study.ann.answer(campaign, item, "emerging", guideline_version=1)
    study.bob.answer_all(campaign, "emerging")
    first, second = Answer.objects.order_by("pk")
    assert (first.shown["posts"], first.shown["order"]) == ([post["key"] for post in item["posts"]], "date")
    assert (first.guideline_version, second.guideline_version) == (1, 2)


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("emerging", {"label": "maybe"}),
        ("emerging", {"label": "emerging", "marked": []}),
        ("emerging", {"label": "emerging", "marked": [987654321]}),
        ("emerging", {"move": "skip"}),
        ("first_day", {"label": "2031-01-01"}),
        ("type", {"label": "Dragon"}),
        ("notability", {"label": "known:"}),
    ],
)
def test_a_reply_that_does_not_fit_the_question_is_refused(study, kind, reply):
    campaign = study.campaign(kind, entities=1)
    study.ann.answer(campaign, study.ann.next_item(campaign), status=400, **reply)
    assert not Answer.objects.exists()


def test_a_refused_answer_does_not_hold_up_its_batch(study):
    campaign = study.campaign(entities=2)
    first, second = study.ann.turn(campaign, count=2)["held"]
    answers = [{"key": "a", "item": first, "seconds": -1}, {"key": "b", "item": second, "label": "not_emerging"}]
    receipts = study.ann.turn(campaign, answers=answers)["receipts"]
    assert ["error" in receipt for receipt in receipts] == [True, False]
    assert Answer.objects.get().key == "b"


def test_a_tab_left_open_does_not_answer_as_the_next_person(study):
    campaign = study.campaign(entities=1)
    answer = {"key": "a", "item": study.ann.next_item(campaign)["id"], "label": "not_emerging"}
    study.bob.api("POST", f"campaigns/{campaign.pk}/queue/", {"username": "ann", "answers": [answer]}, 401)
    assert not Answer.objects.exists()
