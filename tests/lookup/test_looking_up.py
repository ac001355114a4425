import io
import json
from datetime import date, timedelta
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotation.corpus.tree import builtin_tree, tree_of
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.running import run_job
from annotation.knowledge.linking import link_entities
from annotation.knowledge.models import Link
from annotation.learning.distant.timelines import latest_snapshot, titles_created
from annotation.lookup import client, filling
from annotation.lookup.filling import enqueue_due, enqueue_if_enabled
from annotation.lookup.models import Pace
from annotation.lookup.wikidata import builtin_classes
from tests.support.study import run_jobs

CONTACT = "kb@example.org"
REAL_GAP = client.GAP_SECONDS


def claim(item=None, rank="normal"):
    value = {"datavalue": {"value": {"id": item}}} if item else {}
    return {"rank": rank, "mainsnak": {"snaktype": "value" if item else "somevalue", **value}}


def turn_on(study, *names):
    study.load("entities", [name if isinstance(name, dict) else {"name": name} for name in names])
    study.admin.api("PATCH", "lookup/", {"enabled": True, "contact": CONTACT})


def answers(study):
    return {row["name"]: row for row in study.judge.api("GET", "lookup/names/")["results"]}


def waiting():
    return Job.objects.filter(kind=JobKind.LOOK_UP, state=JobState.QUEUED)


def test_nothing_is_sent_until_an_admin_gives_a_contact(study, other_study, wiki):
    study.load("entities", [{"name": "Zorvath"}])
    assert enqueue_if_enabled(study.project) is None
    enqueue_due()
    with pytest.raises(CommandError, match="off"):
        call_command("look_up", "--project", "study")
    for contact in ("", "me", "kb@example.org\r\nX-Evil: 1", "(kb@example.org)", "連絡@example.org"):
        study.admin.api("PATCH", "lookup/", {"enabled": True, "contact": contact}, status=400)
    study.judge.api("PATCH", "lookup/", {"enabled": True, "contact": CONTACT}, status=403)
    assert other_study.admin.get("/p/study/wikipedia/").status_code == 404

    study.admin.post("/p/study/wikipedia/", {"enabled": "on", "contact": "https://example.org/about"})
    assert waiting().count() == 1
    study.admin.post("/p/study/wikipedia/", {"contact": CONTACT})
    run_jobs(JobKind.LOOK_UP)
    assert wiki.requests == []


def test_answers_feed_links_and_distant_supervision(study, wiki):
    wiki.properties_per_reply = 2
    wiki.article("Zorvath Prime", P31=[claim("Q5", "deprecated"), claim(), claim("Q1"), claim("Q7889")])
    merged = wiki.article("Mirela Quill", "2011-01-05T08:00:00Z")
    wiki.items["Q77"], wiki.item_redirects[merged] = {"P31": [claim("Q5")], "P106": [claim("Q937857")]}, "Q77"
    wiki.article("Tessik (film)", P31=[claim("Q11424")])
    wiki.pages |= {"Tessik": ("", {"disambiguation": ""}), "Ovrand": ("2010-01-01T00:00:00Z", {"wikibase_item": "?"})}
    wiki.pages["Ovrand (disambiguation)"] = ("", {"disambiguation": ""})
    wiki.redirects = {"Quilly": "M. Quill", "M. Quill": "Mirela Quill", "Plinthe": "Ovrand#Bridges"}
    film = {"name": "Tessik", "homograph": True, "type": "Film", "first_day": "2025-03-01"}
    turn_on(study, "zorvath prime", "quilly", "Ovrand", "Plinthe", "Ovrand|Tessik", film)
    run_jobs(JobKind.LOOK_UP)

    found = answers(study)
    pages = {
        name: row["page"] and [row["page"][field] for field in ("title", "created", "type")]
        for name, row in found.items()
    }
    assert pages == {
        "zorvath prime": ["Zorvath Prime", "2025-03-02", "VideoGame"],
        "quilly": ["Mirela Quill", "2011-01-05", "SoccerPlayer"],
        "Tessik": ["Tessik (film)", "2025-03-02", "Film"],
        "Ovrand": ["Ovrand", "2010-01-01", ""],
        "Plinthe": None,
        "Ovrand|Tessik": None,
    }
    assert {name for name, row in found.items() if row["disambiguation"]} == {"Tessik", "Ovrand"}
    assert all(request["maxlag"] == "5" and f" ({CONTACT}) " in request["agent"] for request in wiki.requests)
    assert {request["path"] for request in wiki.requests} == {"/en", "/wikidata"}
    assert sum(request.get("prop") == "revisions" for request in wiki.requests) == 4

    links = dict(Link.objects.values_list("entity__name", "title"))
    assert links == {name: page[0] if page else "" for name, page in pages.items()}
    funnel = titles_created(latest_snapshot(study.project), tree_of(study.project), date(2025, 3, 1), date(2025, 4, 1))
    assert [(one.name, one.type, one.ambiguous) for one in funnel.candidates] == [
        ("Tessik", "Film", True),
        ("Zorvath Prime", "VideoGame", False),
    ]
    assert "Mirela%20Quill" in study.judge.get("/p/study/wikipedia/").text

    study.load("entities", [{"name": "Brumble"}])
    link_entities(study.project)
    assert not Link.objects.filter(entity__name="Brumble").exists()


def test_only_names_without_an_article_are_asked_for_again(study, wiki):
    wiki.article("Ovrand")
    wiki.redirects["Zorvath"] = "Ovrand"
    wiki.article("Tessik", "2005-01-01T00:00:00Z")
    turn_on(study, "Ovrand", "Zorvath", "Plinthe", {"name": "Tessik", "homograph": True, "type": "Film"})
    run_jobs(JobKind.LOOK_UP)
    assert enqueue_if_enabled(study.project) is None

    wiki.redirects.clear()
    wiki.requests.clear()
    wiki.article("Zorvath")
    wiki.article("Tessik (film)")
    study.project.asked_names.update(asked_at=timezone.now() - timedelta(days=8))
    enqueue_due()
    run_jobs(JobKind.LOOK_UP)
    assert "Ovrand" not in str(wiki.requests)
    assert dict(Link.objects.values_list("entity__name", "title")) == {
        "Ovrand": "Ovrand",
        "Zorvath": "Zorvath",
        "Plinthe": "",
        "Tessik": "Tessik (film)",
    }


def test_many_long_names_are_asked_for_in_batches_by_a_command(study, wiki):
    study.project.language = "ja"
    study.project.save(update_fields=["language"])
    study.load("entities", [{"name": f"{'ゾルバス' * (15 if number < 10 else 1)}{number}"} for number in range(45)])
    printed = io.StringIO()
    call_command("look_up", "--project", "study", "--contact", CONTACT, stdout=printed)
    assert (json.loads(printed.getvalue())["names_asked"], Pace.current().failures) == (45, 0)
    assert {request["path"] for request in wiki.requests} == {"/ja"}
    assert "ゾルバス44 (曖昧さ回避)" in wiki.requests[0]["titles"]
    assert len(wiki.requests) < 6


@pytest.mark.parametrize(
    ("fault", "seconds"),
    [
        ((200, {"Retry-After": "1"}, {"error": {"code": "maxlag"}}), 5),
        ((429, {"Retry-After": "600"}, "Slow down."), 600),
        ((503, {}, "Down."), 5),
        ((200, {}, "<html>"), 5),
        ((200, {}, {"query": {"pages": [7]}}), 5),
    ],
)
def test_a_refusal_pauses_all_requests_and_the_work_resumes_where_it_was(study, wiki, monkeypatch, fault, seconds):
    monkeypatch.setattr(filling, "SLICE_SECONDS", 4)
    wiki.article("Zorvath", P31=[claim("Q11424")])
    wiki.faults[3] = fault
    turn_on(study, "Zorvath")
    started = timezone.now()
    run_job(waiting().get().pk)
    assert Pace.current().not_before >= started + timedelta(seconds=seconds)
    assert study.judge.api("GET", "lookup/")["problem"]
    assert (len(wiki.requests), answers(study)["Zorvath"]["page"]["created"]) == (3, None)

    Pace.objects.update(not_before=timezone.now())
    enqueue_due()
    run_jobs(JobKind.LOOK_UP)
    assert (len(wiki.requests), answers(study)["Zorvath"]["page"]["created"]) == (4, "2025-03-02")
    assert not study.judge.api("GET", "lookup/")["problem"]


def test_slices_keep_the_pace_and_enqueue_their_successor(study, wiki, monkeypatch):
    monkeypatch.setattr(client, "GAP_SECONDS", REAL_GAP)
    monkeypatch.setattr(filling, "SLICE_SECONDS", REAL_GAP)
    wiki.article("Zorvath")
    turn_on(study, "Zorvath")
    run_jobs(JobKind.LOOK_UP)
    assert answers(study)["Zorvath"]["page"]["created"] == "2025-03-02"
    assert Job.objects.filter(kind=JobKind.LOOK_UP).count() > 1
    # A lower bound, which no load on the machine can break.
    assert all(later - earlier >= 60 / 200 for earlier, later in pairwise(wiki.times))


def test_no_request_is_sent_while_another_worker_has_its_turn(study, wiki, monkeypatch):
    monkeypatch.setattr(filling, "SLICE_SECONDS", 0.15)
    turn_on(study, "Zorvath")
    Pace.objects.update(held_until=timezone.now() + timedelta(minutes=1))
    run_job(waiting().get().pk)
    assert (wiki.requests, waiting().count()) == ([], 1)


def test_every_mapped_class_is_a_built_in_type():
    assert all(map(builtin_tree().get, builtin_classes().values()))
