from datetime import date
from itertools import count

import pytest

from annotation.corpus.settings import change_settings
from annotation.corpus.tree import tree_of
from annotation.jobs.models import JobKind
from annotation.learning.examples import gather
from tests.support.study import post, run_jobs

numbers = count()


def posts(name, *days_and_counts):
    return [post(next(numbers), f"{name} post {n}", day) for day, total in days_and_counts for n in range(total)]


def title(name, entity_type="Film", created="2025-04-10", **fields):
    return {"name": name, "type": entity_type, "created": created, **fields}


def supervise(study, **settings):
    study.admin.api("POST", "supervision/", settings, 202)
    run_jobs(JobKind.SUPERVISE)
    return study.admin.api("GET", "supervision/")["funnel"]


def trained_on(study):
    return {example.bag.name for example in gather(study.project, tree_of(study.project)).examples}


def test_new_titles_give_emerging_and_prevalent_posts_typed_through_the_tree(study):
    study.load("types", [{"type": "Settlement"}, {"type": "Film"}])
    study.load("posts", posts("Newtown", (39, 10), (40, 45), (41, 30), (500, 60)) + posts("Filler", (0, 1), (2000, 1)))
    study.load(
        "posts", posts("Oldword", (5, 10), (40, 20)) + posts("Rarity", (40, 10)) + posts("Trickle", (40, 6), (41, 6))
    )
    titles = [title("Newtown", "City"), *map(title, ["Oldword", "Rarity", "Trickle", "Lantern (film)"])]
    study.load("kb", [*titles, title("Ancient", created="1999-01-01")])
    funnel = supervise(study, start="2025-04-01", end="2025-12-31")
    assert dict(funnel["removed"]) == {
        "outside_period": 1,
        "ambiguous": 1,
        "seen_before": 1,
        "too_rare": 1,
        "no_burst": 1,
    }
    (example,) = gather(study.project, tree_of(study.project)).examples
    assert (example.bag.name, example.type, example.bag.cutoff, example.distant) == (
        "Newtown",
        "Settlement",
        date(2025, 4, 10),
        True,
    )
    assert (len(example.bag.posts), len(example.prevalent)) == (50, 50)
    assert (example.prevalent[0].time - example.bag.posts[-1].time).days >= 365
    assert supervise(study, max_before=11)["kept"] == 2
    assert "Seen too often before the period" in study.admin.get("/p/study/models/supervision/").text


def test_without_a_knowledge_base_the_projects_bursting_entities_serve(study):
    study.load("posts", posts("Zorvath", (0, 12), (100, 3)) + posts("Quillon", (0, 2)))
    study.load("entities", [{"name": "Zorvath"}, {"name": "Quillon"}])
    funnel = supervise(study)
    assert (funnel["from_knowledge_base"], funnel["emerging_posts"], funnel["prevalent_posts"]) == (False, 12, 3)


def test_training_skips_audit_and_held_out_entities_and_obeys_the_end_date(study):
    names = study.add_names(10, type="Film")
    audited = set(
        study.campaign(entities=0, audit_share=0.4).items.filter(audit=True).values_list("entity__name", flat=True)
    )
    assert audited
    assert trained_on(study) == set(names) - audited
    change_settings(study.project, None, training_end=date(2025, 3, 2))
    assert trained_on(study) == set()
    change_settings(study.project, None, training_end=None)
    study.campaign(entities=0, preset="akasaki", audit_share=0)
    assert trained_on(study) == set()


@pytest.fixture
def candidates(study):
    films, firms = [f"Film{n}" for n in range(4)], ["Firm0"]
    study.load(
        "posts",
        [row for name in [*films, *firms, "Lantern"] for row in posts(name, (40, 13))] + posts("Rarity", (40, 3)),
    )
    senses = [title("Lantern (novel)", "Book", "2025-04-02"), title("Lantern (film)")]
    study.load("kb", [*map(title, [*films, "Rarity"]), title("Firm0", "Company"), title("Untyped", ""), *senses])
    return {"start": "2025-04-01", "end": "2025-12-31", "min_posts": 12, "quota": 2, "seed": 1}


def draw(study, settings):
    job = study.admin.api("POST", "test-sets/", settings, 202)
    run_jobs(JobKind.DRAW_TEST_SET)
    result = study.admin.api("GET", f"jobs/{job['id']}/")["result"]
    return study.project.campaigns.get(pk=result["campaign"]), dict(result["removed"])


def test_a_test_set_is_held_out_and_its_quota_is_filled_after_cleaning(study, candidates):
    campaign, removed = draw(study, candidates)
    assert removed == {
        "outside_period": 0,
        "ambiguous": 2,
        "untyped": 1,
        "seen_before": 0,
        "too_rare": 1,
        "no_burst": 0,
    }
    drawn = sorted(campaign.items.values_list("entity__name", flat=True))
    assert ([name[:4] for name in drawn], campaign.held_out) == (["Film", "Film", "Firm"], True)
    for person in study.annotators:
        person.answer_all(campaign, lambda item: "not_emerging" if item["name"] == drawn[0] else "emerging")
    run_jobs(JobKind.FILL_QUOTA)
    assert [item["name"][:4] for item in study.ann.answer_all(campaign, "emerging")] == ["Film"]
    supervise(study)
    assert trained_on(study) == set()
    assert sorted(draw(study, candidates)[0].items.values_list("entity__name", flat=True)) == drawn


def test_homographs_are_the_newest_senses_of_ambiguous_titles(study, candidates):
    campaign, removed = draw(study, candidates | {"homographs": True})
    assert removed["older_sense"] == 1
    assert study.ann.next_item(campaign)["sense"] == {"type": "Film", "description": "Lantern (film)"}
