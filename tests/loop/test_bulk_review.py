import pytest
from playwright.sync_api import expect

from annotation.labeling.campaigns import create_campaign
from annotation.labeling.labels import verdicts_on
from annotation.learning.models import Validation
from modeling.sampling.accuracy import Case, confident_from

PAGE = "/p/study/models/bulk/"
CASES = [("Film", "Film", 0.8)] * 27 + [("Book", "Film", 0.85)] * 3 + [("Book", "Film", 0.6), ("Film", "Film", 0.6)] * 5


@pytest.fixture
def entities(study, serve, predict):
    """Five sure video games, the surest first, and an unsure one."""
    serve(CASES)
    found = [study.entity(name) for name in study.add_names(6)]
    for entity, p in zip(found, (0.99, 0.95, 0.9, 0.85, 0.8, 0.79), strict=True):
        predict(entity, p)
    return [entity.pk for entity in found]


def listed(person):
    return [row["id"] for row in person.api("GET", "loop/bulk/?type=VideoGame")["entities"]]


def ask_about(study, entity, **settings):
    return create_campaign(study.project, None, study.project.entities.filter(pk=entity), kind="emerging", **settings)


def test_the_threshold_is_the_lowest_with_the_wanted_precision():
    threshold, precision = confident_from([Case(*case) for case in CASES])
    assert (threshold, precision.value, precision.n) == (0.8, 0.9, 30)
    assert confident_from([Case("a", "a", 0.99)] * 19) is None
    assert confident_from([Case("a", "a", 0.99)] * 80 + [Case("a", "b", 0.99)] * 20) is None


def test_nothing_is_offered_before_precision_is_measured(study, predict):
    predict(study.entity(study.add_names(1)[0]), 0.999)
    assert study.judge.api("GET", "loop/bulk/") == {"threshold": None, "precision": None, "types": {}, "entities": []}
    assert "not sure enough yet" in study.judge.get(PAGE).text


def test_kept_entities_get_a_verdict_and_struck_ones_none(study, entities):
    assert listed(study.judge) == entities[:5]
    study.judge.api("POST", "loop/bulk/", {"type": "VideoGame", "kept": entities[:2], "struck": entities[2:3]})
    assert verdicts_on(study.project) == {entity: {"type": "VideoGame"} for entity in entities[:2]}
    assert listed(study.judge) == entities[3:5]
    study.admin.api("POST", "loop/bulk/undo/", {"entities": entities})
    assert listed(study.judge) == entities[3:5]
    study.judge.api("POST", "loop/bulk/undo/", {"entities": entities})
    assert (listed(study.judge), verdicts_on(study.project)) == (entities[:5], {})


def test_audit_held_out_and_open_entities_are_neither_listed_nor_accepted(study, entities):
    ask_about(study, entities[0], audit_share=1)
    ask_about(study, entities[1], audit_share=0, held_out=True)
    study.judge.next_item(ask_about(study, entities[2], audit_share=0))
    assert (listed(study.judge), listed(study.admin)) == (entities[3:5], entities[2:5])
    outcome = study.judge.api("POST", "loop/bulk/", {"type": "VideoGame", "kept": entities[:4]})
    assert outcome == {"kept": entities[3:4], "struck": [], "skipped": entities[:3]}


def test_confirmed_entities_do_not_count_towards_the_precision(study, entities):
    Validation.objects.update(cases=[[f"Zorvath {n}", "VideoGame", "VideoGame", 0.9] for n in range(20)])
    assert study.judge.api("GET", "loop/bulk/")["threshold"] == 0.9
    study.judge.api("POST", "loop/bulk/", {"type": "VideoGame", "kept": entities[:1]})
    assert study.judge.api("GET", "loop/bulk/")["threshold"] is None


def test_bad_reviews_are_refused(study, other_study, entities):
    body = {"type": "VideoGame", "kept": entities}
    study.ann.api("POST", "loop/bulk/", body, status=403)
    study.judge.api("POST", "loop/bulk/", body | {"type": "Spaceport"}, status=400)
    study.judge.api("POST", "loop/bulk/", body | {"struck": entities[:1]}, status=400)
    assert other_study.judge.api("POST", "loop/bulk/", body)["skipped"] == entities
    assert study.judge.post(PAGE, {"type": "VideoGame", "listed": ["x"]}).status_code == 302
    assert not verdicts_on(study.project)


def test_a_page_is_reviewed_and_undone_by_keyboard(study, entities, visit):
    page = visit(study.judge, PAGE)
    for key in ("j", "x", "j", "j", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Confirmed: 3. Struck out: 2.")).to_be_visible()
    assert verdicts_on(study.project).keys() == set(entities[:5:2])
    page.wait_for_load_state()
    page.keyboard.press("u")
    expect(page.get_by_role("checkbox")).to_have_count(5)
