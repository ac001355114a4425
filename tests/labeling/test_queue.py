from datetime import timedelta

from django.utils import timezone

from annotation.labeling.models import Lease
from tests.support.study import post


def expire_leases():
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))


def test_one_person_finishing_leaves_everything_for_the_next(study):
    """FAULTS 6."""
    campaign = study.campaign(overlap=2)
    assert [len(person.answer_all(campaign, "emerging")) for person in study.annotators] == [3, 3, 0]


def test_leases_hold_places_and_an_expired_one_frees_its_place(study):
    """FAULTS 5."""
    campaign = study.campaign(entities=1, overlap=1)
    item = study.ann.next_item(campaign)
    assert study.bob.turn(campaign) | {"items": [], "waiting": True} == study.bob.turn(campaign)
    expire_leases()
    assert study.bob.next_item(campaign)["id"] == item["id"]


def test_a_late_answer_is_kept_but_not_counted_and_its_author_is_told(study):
    """FAULTS 4."""
    campaign = study.campaign(entities=1, overlap=1)
    item = study.ann.next_item(campaign)
    expire_leases()
    study.bob.answer_all(campaign, "not_emerging")
    assert study.ann.answer(campaign, item, "emerging")["late"]
    stored = campaign.items.get()
    assert (stored.answers.count(), stored.answer_count, stored.verdict) == (2, 1, "not_emerging")


def test_a_person_holds_several_leases_and_can_give_them_back(study):
    """FAULTS 32."""
    campaign = study.campaign(entities=4, overlap=1)
    held = study.ann.turn(campaign, count=3)["held"]
    topped_up = study.ann.turn(campaign, count=4, have=held)
    assert (topped_up["held"][:3], len(topped_up["items"])) == (held, 1)
    assert study.bob.next_item(campaign) is None
    study.ann.turn(campaign, count=0)
    assert len(study.bob.turn(campaign, count=9)["held"]) == 4


def test_an_items_posts_are_frozen_when_it_is_first_served(study):
    campaigns = [study.campaign("first_day", entities=1), study.campaign("emerging", entities=0)]
    first = [
        study.ann.answer_all(campaign, label)[0]
        for campaign, label in zip(campaigns, ["never", "emerging"], strict=True)
    ]
    study.load("posts", [post(50, "Zorvath 0 was there before", day=2), post(51, "Zorvath 0 again", day=-4)])
    study.bob.answer_all(campaigns[0], "never")
    assert study.bob.next_item(campaigns[1])["posts"] == first[1]["posts"]
    assert study.cho.next_item(campaigns[0])["days"] == first[0]["days"]
    assert len(study.cho.api("GET", f"campaigns/{campaigns[0].pk}/items/{first[0]['id']}/posts/")["posts"]) == 3


def test_a_skipped_item_goes_to_others_and_then_to_the_adjudicator(study):
    campaign = study.campaign(entities=1, overlap=2)
    for person in (study.ann, study.bob):
        person.answer(campaign, person.next_item(campaign), move="skip", skip_reason="unsure")
    assert study.ann.next_item(campaign) is None
    assert study.cho.next_item(campaign)
    assert len(study.judge.api("GET", f"campaigns/{campaign.pk}/items/?show=ruling")["results"]) == 1


def test_an_undone_item_returns_to_people_who_had_passed_it(study):
    campaign = study.campaign(overlap=1, preset="solo")
    item = study.ann.next_item(campaign)
    study.ann.answer(campaign, item, "emerging")
    assert len(study.bob.answer_all(campaign, "emerging")) == 2
    study.ann.answer(campaign, item, move="undo", revision=1)
    assert study.bob.next_item(campaign) is None
    study.ann.turn(campaign, count=0)
    assert study.bob.next_item(campaign)["id"] == item["id"]


def test_a_homographs_first_day_is_asked_before_its_other_questions(study):
    first_day, typing = study.campaign("first_day", entities=1), study.campaign("type", entities=0)
    assert study.ann.turn(typing)["waiting"]
    study.ann.answer_all(first_day, "2025-03-01")
    assert study.ann.next_item(typing)


def test_reposts_fold_and_only_web_links_are_links(study):
    text = "Meet Zorvath, a puzzle game"
    rows = [post(1, text, urls=["javascript:alert(1)", "https://example.com/a"]), post(2, f"RT @a: {text}")]
    study.load("posts", [*rows, post(3, "RT @a: Meet Zorvath, a…", repost_of="p1"), post(4, "Zorvath is hard")])
    study.load("entities", [{"name": "Zorvath"}])
    posts = study.ann.next_item(study.campaign(entities=0))["posts"]
    assert [(one["id"], one["copies"], one["urls"]) for one in posts] == [
        ("p1", 3, ["https://example.com/a"]),
        ("p4", 1, []),
    ]
