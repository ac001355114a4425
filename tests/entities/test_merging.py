from annotation.jobs.models import JobKind
from annotation.labeling.models import Answer
from tests.support.study import run_jobs


def test_a_merge_keeps_answers_and_a_split_undoes_it(study):
    campaign = study.campaign(entities=2, preset="solo")
    item = study.ann.next_item(campaign)
    study.ann.answer(campaign, item, "emerging")
    answered, other = study.entity(item["name"]), study.project.entities.exclude(name=item["name"]).get()

    merged = study.admin.api("POST", f"entities/{answered.pk}/merge/", {"into": other.pk})
    run_jobs(JobKind.SCAN)
    assert (merged["aliases"], merged["verdicts"]) == ([answered.name], {"emerging": "emerging"})
    assert [(row["name"], row["posts"]) for row in study.admin.api("GET", "entities/")["results"]] == [(other.name, 6)]
    assert Answer.objects.count() == 1

    parted = study.admin.api("POST", f"entities/{other.pk}/split/", {"aliases": [answered.name]})
    run_jobs(JobKind.SCAN)
    assert (parted["id"], parted["verdicts"]) == (answered.pk, {"emerging": "emerging"})
    assert [row["posts"] for row in study.admin.api("GET", "entities/")["results"]] == [3, 3]


def test_a_merged_entity_is_not_asked_about_twice(study):
    campaign = study.campaign(entities=2)
    first, second = study.project.entities.all()
    study.admin.post(f"/p/study/entities/{first.pk}/merge/", {"into": second.pk})
    run_jobs(JobKind.SCAN)
    (item,) = study.ann.answer_all(campaign, "not_emerging")
    assert (item["name"], len(item["posts"])) == (second.name, 6)


def test_an_entity_cannot_merge_into_itself_or_split_off_a_stranger(study):
    study.add_names(1)
    key = study.project.entities.get().pk
    study.admin.api("POST", f"entities/{key}/merge/", {"into": key}, 400)
    study.admin.api("POST", f"entities/{key}/split/", {"aliases": ["Quillon"]}, 400)
