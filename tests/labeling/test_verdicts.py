import pytest

from annotation.jobs.models import JobKind
from tests.support.study import run_jobs

DAYS = ["2025-03-01", "2025-03-02", "2025-03-03"]


def vote(people, campaign, labels):
    for person, label in zip(people, labels, strict=False):
        person.answer_all(campaign, label)
    return campaign.items.first()


@pytest.mark.parametrize(
    ("kind", "preset", "labels", "outcome", "verdict"),
    [
        ("emerging", "assisted", ["emerging", "not_emerging"], "pending", ""),
        ("emerging", "assisted", ["emerging", "not_emerging", "emerging"], "settled", "emerging"),
        ("post", "assisted", ["not_emerging", "not_emerging"], "settled", "not_emerging"),
        ("first_day", "assisted", [DAYS[1], "never", DAYS[1]], "settled", DAYS[1]),
        ("first_day", "assisted", DAYS, "disputed", ""),
        ("first_day", "akasaki", DAYS, "dropped", ""),
        ("type", "assisted", ["Film", "VideoGame", "no_type"], "disputed", ""),
        ("type", "solo", ["Film"], "settled", "Film"),
    ],
)
def test_verdicts_follow_two_of_three(study, kind, preset, labels, outcome, verdict):
    item = vote(study.annotators, study.campaign(kind, entities=1, preset=preset), labels)
    assert (item.outcome, item.verdict) == (outcome, verdict)


def test_a_ruling_settles_an_item_and_overwrites_no_answer(study):
    campaign = study.campaign("first_day", entities=1)
    item = vote(study.annotators, campaign, DAYS)
    page = study.judge.get(f"/p/study/items/{item.pk}/").text
    assert all(name in page for name in ("ann", "bob", "cho"))
    study.judge.post(f"/p/study/items/{item.pk}/ruling/", {"choice": DAYS[0], "note": "See the first post"})
    assert study.bob.answer(campaign, {"id": item.pk, "revision": 1}, DAYS[0])["late"]
    review = study.judge.api("POST", f"campaigns/{campaign.pk}/items/{item.pk}/review/")
    assert (review["verdict"], review["basis"], review["rulings"][0]["user"]) == (DAYS[0], "ruling", "judge")
    assert sorted(item.assignments.exclude(independent=None).values_list("independent__label", flat=True)) == DAYS


def test_a_flag_brings_a_settled_item_to_the_adjudicator_until_it_is_ruled_on(study):
    campaign = study.campaign(entities=1, preset="solo")
    (item,) = study.ann.answer_all(campaign, "emerging", flag=True, note="Two things share this name")
    queue = f"campaigns/{campaign.pk}/items/?show=ruling"
    assert [row["id"] for row in study.judge.api("GET", queue)["results"]] == [item["id"]]
    study.judge.api("POST", f"campaigns/{campaign.pk}/items/{item['id']}/ruling/", {"label": ""})
    assert (study.judge.api("GET", queue)["results"], campaign.items.get().outcome) == ([], "dropped")


def test_dawid_skene_outvotes_two_careless_annotators(study):
    campaign = study.campaign("type", entities=24, overlap=5, aggregation="dawid_skene")

    def truth(item):
        return ["Film", "Album", "Book"][int(item["name"].split()[1]) % 3]

    for person in (study.ann, study.bob):
        person.answer_all(campaign, truth)
    # On this one film, a slip by the third careful person gives the careless two a majority for their usual answer.
    study.cho.answer_all(campaign, lambda item: "Book" if item["name"] == "Zorvath 0" else truth(item))
    for name in ("dan", "eve"):
        study.person(name).answer_all(campaign, "Book")
    assert campaign.items.get(entity__name="Zorvath 0").verdict == "Book"
    run_jobs(JobKind.CONSENSUS)
    item = campaign.items.get(entity__name="Zorvath 0")
    assert (item.verdict, item.basis) == ("Film", "dawid_skene")


def test_adaptive_overlap_asks_a_third_person_only_on_disagreement_and_for_the_audit(study):
    campaign = study.campaign(entities=12, adaptive=True, audit_share=0.3)
    audited = set(campaign.items.filter(audit=True).values_list("entity__name", flat=True))
    disputed = campaign.items.filter(audit=False).first().entity.name
    study.ann.answer_all(campaign, "emerging")
    study.bob.answer_all(campaign, lambda item: "not_emerging" if item["name"] == disputed else "emerging")
    assert {item["name"] for item in study.cho.answer_all(campaign, "emerging")} == audited | {disputed}
    assert list(campaign.assignments.filter(tiebreak=True).values_list("item__entity__name", flat=True)) == [disputed]
    assert set(campaign.items.values_list("verdict", flat=True)) == {"emerging"}
    report = study.judge.api("GET", f"campaigns/{campaign.pk}/report/")
    assert report["answers"] == 2 * 12 + len(audited)


@pytest.mark.parametrize(("again", "outcome"), [("notable", "settled"), ("known:Zorvath (game)", "disputed")])
def test_assessors_who_differ_on_notability_get_a_second_round(study, again, outcome):
    campaign = study.campaign("notability", entities=1)
    study.ann.answer_all(campaign, "notable")
    study.bob.answer(campaign, study.bob.next_item(campaign), "not_notable")
    assert study.cho.next_item(campaign) is None
    (recalled,) = study.ann.answer_all(campaign, "notable")
    assert recalled["second_round"]
    assert "not_notable" not in str(recalled)
    assert campaign.items.get().outcome == "pending"
    study.bob.answer_all(campaign, again)
    assert campaign.items.get().outcome == outcome
    assert sorted(campaign.assignments.values_list("independent__label", flat=True)) == ["not_notable", "notable"]
