import pytest

from annotation.labeling.guidelines import render


def names_in(campaign, **filters):
    return list(campaign.items.filter(**filters).order_by("position").values_list("entity__name", flat=True))


def test_a_seed_gives_the_same_sample_and_every_campaign_audits_the_same_entities(study):
    study.add_names(60)
    first, again, other = (study.campaign(entities=0, sample=20, seed=seed) for seed in (1, 1, 2))
    assert names_in(first) == names_in(again) != names_in(other)
    emerging, types = study.campaign(entities=0), study.campaign("type", entities=0, seed=9)
    assert sorted(names_in(emerging, audit=True)) == sorted(names_in(types, audit=True))
    assert 5 <= len(names_in(emerging, audit=True)) <= 20


@pytest.mark.parametrize(
    ("preset", "expected"), [("assisted", (3, 0.2, False)), ("akasaki", (3, 1, True)), ("solo", (1, 0.05, False))]
)
def test_presets(study, preset, expected):
    study.add_names(2)
    made = study.admin.api("POST", "campaigns/", {"kind": "emerging", "preset": preset}, 201)
    assert (made["overlap"], made["audit_share"], made["held_out"]) == expected


def test_a_campaign_takes_the_entities_of_the_filtered_list(study):
    study.add_names(12)
    study.admin.post(
        "/p/study/campaigns/new/?q=zorvath+1", {"kind": "post", "preset": "assisted", "posts_per_entity": 2}
    )
    assert sorted(names_in(study.project.campaigns.get())) == sorted(2 * ["Zorvath 1", "Zorvath 10", "Zorvath 11"])
    assert "No entity fits" in study.admin.post("/p/study/campaigns/new/", {"kind": "first_day", "preset": "solo"}).text


def test_a_paused_campaign_serves_nothing_but_counts_answers_under_way(study):
    campaign = study.campaign()
    item = study.ann.next_item(campaign)
    study.admin.api("PATCH", f"campaigns/{campaign.pk}/", {"state": "paused"})
    assert study.bob.next_item(campaign) is None
    assert not study.ann.answer(campaign, item, "emerging")["late"]
    study.admin.api("PATCH", f"campaigns/{campaign.pk}/", {"state": "open"})
    assert study.bob.next_item(campaign)


def test_extending_adds_entities_and_reopens_items_for_more_people(study):
    campaign = study.campaign(overlap=1)
    study.ann.answer_all(campaign, "emerging")
    assert study.bob.next_item(campaign) is None
    study.add_names(2)
    study.admin.api("POST", f"campaigns/{campaign.pk}/extend/", {"filter": {}, "overlap": 2})
    assert [len(person.answer_all(campaign, "emerging")) for person in study.annotators] == [2, 5, 0]


def test_closing_freezes_the_report_with_a_hash_of_the_answers(study):
    campaign = study.campaign()
    study.ann.answer_all(campaign, "emerging")
    study.bob.answer_all(campaign, lambda item: "emerging" if item["name"] == "Zorvath 0" else "not_emerging")
    straggler = study.cho.next_item(campaign)
    closed = study.admin.api("PATCH", f"campaigns/{campaign.pk}/", {"state": "closed"})
    report = study.judge.api("GET", f"campaigns/{campaign.pk}/report/")
    assert (len(closed["answers_hash"]), closed["progress"]["awaiting_ruling"]) == (64, 2)
    assert study.cho.answer(campaign, straggler, "emerging")["late"]
    study.judge.api("POST", f"campaigns/{campaign.pk}/items/{straggler['id']}/ruling/", {"label": "emerging"})
    assert study.judge.api("GET", f"campaigns/{campaign.pk}/report/") == report
    study.admin.api("PATCH", f"campaigns/{campaign.pk}/", {"state": "open"}, 409)


def test_markup_in_a_guideline_stays_text():
    html = render("**Rule** <script>x</script> [a](javascript:alert(1)) ![b](https://example.com/pixel)")
    assert "<strong>Rule</strong>" in html
    assert not any(tag in html for tag in ("<script", 'href="javascript', "<img"))
