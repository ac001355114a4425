from annotation.labeling.models import Purpose


def test_practice_comes_first_with_feedback_and_a_corrected_answer_is_not_credited(study):
    study.add_names(5, emerging=True)
    campaign = study.campaign(entities=0, practice=2)
    item = study.ann.next_item(campaign)
    assert item["practice"]
    assert study.ann.answer(campaign, item, "not_emerging")["feedback"] == {
        "correct": False,
        "label": "emerging",
        "note": "",
    }
    study.ann.answer(campaign, item, "emerging", revision=1)
    assert campaign.assignments.get().independent.label == "not_emerging"
    assert [item["practice"] for item in study.ann.answer_all(campaign, "emerging")] == [True, False, False, False]


def test_hidden_checks_go_to_everyone_and_look_like_other_items(study):
    study.add_names(6, emerging=True)
    campaign = study.campaign(entities=0, checks=2, overlap=1, audit_share=0)
    checks = set(campaign.items.filter(purpose=Purpose.CHECK).values_list("pk", flat=True))
    own_fields = ("id", "name", "posts")
    served = study.ann.answer_all(campaign, "emerging")
    assert len({str({key: value for key, value in item.items() if key not in own_fields}) for item in served}) == 1
    item = study.bob.next_item(campaign)
    assert item["id"] in checks
    assert study.bob.answer(campaign, item, "not_emerging")["feedback"] is None


def test_gold_needs_a_known_answer_and_an_unanswered_item(study):
    study.add_names(2)
    assert "only 0" in study.admin.api("POST", "campaigns/", {"kind": "emerging", "checks": 1}, 400)["message"]
    campaign = study.campaign(entities=0)
    answered = study.ann.next_item(campaign)
    study.ann.answer(campaign, answered, "emerging")
    gold = {"purpose": "practice", "label": "emerging", "note": "It says out today"}
    study.admin.api("PUT", f"campaigns/{campaign.pk}/items/{answered['id']}/gold/", gold, 409)
    study.admin.api("PUT", f"campaigns/{campaign.pk}/items/{campaign.items.get(answer_count=0).pk}/gold/", gold)
    assert study.bob.answer(campaign, study.bob.next_item(campaign), "emerging")["feedback"]["note"] == gold["note"]
