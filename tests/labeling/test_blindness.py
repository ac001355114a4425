from datetime import timedelta

from django.utils import timezone

from annotation.discovery.models import Discovery
from annotation.labeling.models import Answer
from tests.support.predictions import store_prediction
from tests.support.routes import body_of, fill, project_routes

MARKER = "marker-7f3a"


def test_no_route_shows_an_annotator_the_others_answers_the_verdict_or_a_blind_prediction(study):
    """FAULTS 7."""
    study.add_names(1, type="Comedian")
    entity = study.project.entities.get()
    Discovery.objects.create(entity=entity, day=entity.last_seen, posts=1)
    store_prediction(entity, 0.4321, ["Volcano", "Film", "Book"])
    campaign = study.campaign("type", entities=0, audit_share=1)
    for person in (study.ann, study.bob):
        person.answer_all(campaign, "Airport", note=MARKER)
    item = study.cho.next_item(campaign)
    feed = study.cho.api("POST", "radar/feed/")["address"]
    values = {"project": "study", "campaign": campaign.pk, "item": item["id"], "entity": entity.pk, "what": "answers"}
    # These list the whole type tree.
    paths = [fill(route, **values) for route in project_routes() if not route.endswith(("types/", "label/"))]
    seen = str(item) + "".join(body_of(study.cho.get(path)) for path in [*paths, feed]).lower()
    for option in ("airport", "volcano", "comedian"):
        seen = seen.replace(f'<option value="{option}">{option}</option>', "")
    seen = seen.partition('<script id="setup"')[0] + seen.partition('<script id="setup"')[2].partition("</script>")[2]
    assert not [secret for secret in (MARKER, "airport", "volcano", "comedian", "0.4321", "43%") if secret in seen]
    assert MARKER in body_of(study.judge.post(f"/p/study/items/{item['id']}/", follow=True))


def test_audit_items_are_blind_and_the_others_are_ranked_with_a_suggestion(study):
    study.add_names(12)
    for entity in study.project.entities.all():
        store_prediction(entity)
    campaign = study.campaign(entities=0, audit_share=0.4)
    for item in study.ann.answer_all(campaign, "emerging"):
        times = [post["created_at"] for post in item["posts"]]
        assert times == sorted(times, reverse=not item["blind"])
        assert item["suggestions"] == ([] if item["blind"] else [{"label": "emerging", "p": 0.8}])
    recorded = set(Answer.objects.values_list("item__audit", "suggestion", "item__model_label"))
    assert recorded == {(True, "", "emerging"), (False, "emerging", "emerging")}


def test_an_adjudicator_sees_all_and_an_annotator_only_their_own(study):
    """FAULTS 8."""
    campaign = study.campaign(entities=1, overlap=2)
    study.ann.answer_all(campaign, "emerging")
    (item,) = study.bob.answer_all(campaign, "not_emerging")
    review = f"campaigns/{campaign.pk}/items/{item['id']}/review/"
    assert {answer["user"] for answer in study.judge.api("POST", review)["answers"]} == {"ann", "bob"}
    study.ann.api("POST", review, status=403)
    assert [row["label"] for row in study.ann.api("GET", f"campaigns/{campaign.pk}/answers/")["results"]] == [
        "emerging"
    ]


def test_a_reviewer_who_has_seen_the_answers_no_longer_counts(study):
    campaign = study.campaign(entities=1)
    study.ann.answer_all(campaign, "emerging", note=MARKER)
    item = study.judge.next_item(campaign)
    page = f"/p/study/items/{item['id']}/"
    assert MARKER not in study.judge.get(page).text
    assert MARKER in study.judge.post(page, follow=True).text
    assert study.judge.next_item(campaign) is None
    assert study.judge.answer(campaign, item, "emerging")["late"]


def test_undeclared_and_hidden_filters_are_refused(study):
    """FAULTS 10."""
    campaign = study.campaign(entities=1)
    for query in ("items__verdict=emerging", "ordering=items__answers__note", "status=emerging", "min_score=0.5"):
        study.ann.api("GET", f"entities/?{query}", status=400)
    for path in ("members/", "events/", "posts/", "radar/", "campaigns/", f"campaigns/{campaign.pk}/items/"):
        study.admin.api("GET", f"{path}?user__password__startswith=a", status=400)
    assert "Zorvath" not in study.ann.get("/p/study/entities/?sort=score").text


def test_a_reviewer_can_mend_a_slip_but_not_revise_later_unless_they_work_alone(study):
    team, solo = study.campaign(entities=1, overlap=2), study.campaign(entities=0, preset="solo")
    study.ann.answer_all(team, "emerging")
    (shared,), (own,) = (study.judge.answer_all(campaign, "not_emerging") for campaign in (team, solo))
    assert not study.judge.answer(team, shared, "not_emerging", revision=1)["late"]
    Answer.objects.update(created_at=timezone.now() - timedelta(hours=1))
    study.judge.get(f"/p/study/items/{own['id']}/")
    assert study.judge.answer(team, shared, "emerging", revision=2)["late"]
    assert not study.judge.answer(solo, own, "emerging", revision=1)["late"]
