import pytest
from statsmodels.stats.proportion import proportion_confint

from annotation.labeling.adjudication import rule
from annotation.learning.models import PastPrediction
from modeling.sampling.accuracy import Case, accuracy, advice, gain

PAGE = "/p/study/models/loop/"
RIGHT, WRONG = Case("a", "a", 0.5), Case("a", "b", 0.5)


def doubted(person):
    return [(row["name"], row["verdict"], row["predicted"]) for row in person.api("GET", "loop/doubts/")["results"]]


@pytest.mark.parametrize("right", [0, 7, 30])
def test_accuracy_has_wilsons_interval(right):
    share = accuracy([RIGHT] * right + [WRONG] * (30 - right))
    assert (share.low, share.high) == pytest.approx(proportion_confint(right, 30, method="wilson"))


@pytest.mark.parametrize(
    ("fixed", "broken", "same", "expected"),
    [(9, 0, 1, "too_early"), (12, 1, 87, "go_on"), (5, 4, 91, "unclear"), (5, 5, 390, "stop")],
)
def test_advice_follows_the_gain_from_doubling_the_labels(fixed, broken, same, expected):
    assert advice(gain([(WRONG, RIGHT)] * fixed + [(RIGHT, WRONG)] * broken + [(RIGHT, RIGHT)] * same)) == expected


def test_the_page_is_for_reviewers_and_explains_itself_when_empty(study):
    assert "No learning curve yet" in study.judge.get(PAGE).text
    assert study.ann.get(PAGE).status_code == 403
    study.ann.api("GET", "loop/", status=403)


def test_versions_are_compared_on_the_same_audit_entities(study, serve, predict):
    study.ann.answer_all(study.campaign("type", 20, preset="solo", audit_share=1), "VideoGame")
    serve(typed=30)
    serve([("Film", "Film", 0.9), ("Film", "Book", 0.95), ("Book", "Book", 0.3)], typed=60)
    for place, entity in enumerate(study.project.entities.all()):
        for number, right in enumerate((4, 8)):
            types = [{"type": "VideoGame" if place < right else "Film", "p": 0.5}]
            PastPrediction.objects.create(entity=entity, number=number, emerging_score=0.5, types=types)
        predict(entity, best="VideoGame" if place else "Book")
    summary = study.judge.api("GET", "loop/")
    (question,) = summary["questions"]
    assert [(point["labels"], point["value"]) for point in question["curve"]] == [(0, 0.2), (30, 0.4), (60, 0.95)]
    assert (question["accuracy"]["value"], question["advice"]) == (0.95, "go_on")
    assert summary["rounds"][0]["audit"] == {"fixed": 12, "broken": 1, "n": 20}
    assert [(row["p"], row["value"]) for row in summary["calibration"]] == [(0.3, 1), (0.925, 0.5)]
    assert [(row["type"], row["value"]) for row in summary["per_type"]] == [("Film", 0.5), ("Book", 1)]
    assert "From 30 to 60 labels, accuracy changed by 55 points" in study.judge.get(PAGE).text


def test_an_entity_that_a_version_may_have_learned_is_no_audit_of_it(study, serve, predict):
    study.add_names(1, type="VideoGame")
    serve()
    study.ann.answer_all(study.campaign("type", 1, preset="solo", audit_share=1), "VideoGame")
    for entity in study.project.entities.all():
        predict(entity)
    assert study.judge.api("GET", "loop/")["questions"][0]["accuracy"]["n"] == 1


def test_a_doubted_verdict_is_offered_until_it_is_ruled_on(study, predict):
    campaign = study.campaign("type", 4, preset="solo", audit_share=0)
    then, now, agreed, unsure = study.project.entities.order_by("name")
    predict(then, 0.95)
    study.ann.answer_all(campaign, "Film")
    predict(then, 0.95, "Film", "Book")
    predict(now, 0.95, "Book")
    predict(agreed, 0.95, "Film", "Book")
    predict(unsure, 0.8)
    assert sorted(doubted(study.judge)) == [(then.name, "Film", "VideoGame"), (now.name, "Film", "Book")]
    item = campaign.items.get(entity=now)
    assert f"/p/study/items/{item.pk}/" in study.judge.get(PAGE).text
    rule(study.judge.user, item, "Film")
    assert doubted(study.judge) == [(then.name, "Film", "VideoGame")]


@pytest.mark.parametrize(("audit_share", "expected"), [(0, [("Zorvath 0", "emerging", "not_emerging")]), (1, [])])
def test_only_verdicts_outside_the_audit_are_doubted(study, predict, audit_share, expected):
    study.ann.answer_all(study.campaign("emerging", 1, preset="solo", audit_share=audit_share), "emerging")
    predict(study.entity("Zorvath 0"), 0.02)
    assert doubted(study.judge) == expected
