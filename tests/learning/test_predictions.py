"""The real models, on the demo's invented posts."""

import math
import time

import pytest

from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.jobs.running import run_job
from annotation.learning.models import Prediction
from tests.support.demo import demo_entities, demo_rows
from tests.support.study import run_jobs

pytestmark = pytest.mark.models

NAMES = ("Tavo Renquillo", "The Saltglass Orchard", "Drizzle")


def analyze(study):
    run_in_foreground(study.project, JobKind.ANALYZE)
    return {row["name"]: row for row in study.admin.api("GET", "entities/")["results"]}


def predictions(rows):
    return {name: (row["emerging_score"], row["types"]) for name, row in rows.items()}


@pytest.fixture
def stream(study):
    study.load("posts", demo_rows("posts"))
    study.load("entities", demo_entities(*NAMES))
    return study


def test_with_no_labels_there_are_ranked_types_and_first_days(stream):
    rows = analyze(stream)
    assert "SoccerPlayer" in [entry["type"] for entry in rows["Tavo Renquillo"]["types"][:3]]
    assert rows["Drizzle"]["first_day"] in [entry["day"] for entry in rows["Drizzle"]["first_days"][:3]]
    assert run_in_foreground(stream.project, JobKind.ANALYZE)["predicted"] == 0
    assert "Likeliest in the new sense" in stream.admin.get(stream.entity("Drizzle").get_absolute_url()).text
    item = stream.ann.next_item(stream.campaign("first_day", entities=0, audit_share=0))
    assert item["day"] == rows["Drizzle"]["first_days"][0]["day"]
    assert item["challengers"]
    assert all(post["created_at"] < item["day"] for post in item["challengers"])


def test_later_posts_and_knowledge_base_entries_change_no_prediction(stream, other_study):
    stream.load("kb", [{"name": name, "type": "Volcano", "created": "2026-01-01"} for name in NAMES])
    whole = analyze(stream)
    for name, row in whole.items():
        other_study.load(
            "posts",
            [
                post
                for post in demo_rows("posts")
                if name.lower() in post["text"].lower() and post["created_at"][:10] <= row["cutoff"]
            ],
        )
    other_study.load("entities", demo_entities(*NAMES))
    truncated = analyze(other_study)
    assert all(truncated[name]["posts"] < whole[name]["posts"] for name in NAMES)
    assert predictions(truncated) == predictions(whole)


def test_an_entitys_own_labels_change_no_prediction(stream):
    before = predictions(analyze(stream))
    stream.load("entities", [{"name": name, "type": "Volcano", "emerging": False} for name in NAMES[:2]])
    Prediction.objects.all().delete()
    assert predictions(analyze(stream)) == before


def test_a_type_with_only_a_description_is_predicted_at_once(stream):
    stream.load("types", [{"type": name} for name in ("Film", "Company", "Building", "Disease")])
    stream.admin.api(
        "POST", "types/", {"name": "Kicker", "coarse": "PERSON", "description": "A footballer who plays for a club"}
    )
    assert analyze(stream)["Tavo Renquillo"]["types"][0]["type"] == "Kicker"


def test_the_api_types_a_name_from_given_posts_in_a_worker(study):
    posts = ["Nice weather today", {"text": "Quillhaven, a new puzzle game, is out now on Switch and PC"}]
    job = study.judge.api("POST", "predictions/", {"name": "Quillhaven", "posts": posts}, 202)
    run_jobs(JobKind.PREDICT)
    result = study.judge.api("GET", f"jobs/{job['id']}/")["result"]
    assert (result["types"][0]["type"], result["support"][0]) == ("VideoGame", 1)
    assert not study.project.entities.exists()


def test_training_makes_a_version_that_can_be_compared_and_rolled_back(study):
    study.load("posts", demo_rows("posts"))
    study.load("types", [{"type": name} for name in ("Film", "Company", "Person", "Software")])
    names = [row["name"] for row in demo_entities() if not row.get("homograph")][:6]
    study.load("entities", demo_entities(*names, labels=False))
    cold = analyze(study)
    # Verdicts that no cold start would give show that it is they that are learnt.
    study.ann.answer_all(study.campaign("type", entities=0, preset="solo", audit_share=0), "Software")
    study.admin.post("/p/study/models/train/", {"seed": 3})
    run_jobs(JobKind.TRAIN)

    def likelihood_of_verdicts(rows):
        return math.prod(entry["p"] for row in rows.values() for entry in row["types"] if entry["type"] == "Software")

    (version,) = study.admin.api("GET", "models/")["results"]
    assert (version["active"], version["seed"], version["data"]["typed"]) == (True, 3, 6)
    assert likelihood_of_verdicts(analyze(study)) > likelihood_of_verdicts(cold)
    assert "Roll back to this" in study.admin.get("/p/study/models/?compare=1").text
    study.admin.post("/p/study/models/0/promote/")
    assert predictions(analyze(study)) == predictions(cold)


def test_a_cancelled_training_stores_no_version(stream):
    job = stream.admin.api("POST", "trainings/", {}, 202)
    shares = []

    def cancel_once_under_way(share):
        shares.append(share)
        if share >= 0.1 and stream.admin.api("DELETE", f"jobs/{job['id']}/"):
            time.sleep(0.2)  # The next heartbeat brings the news.

    run_job(job["id"], cancel_once_under_way)
    assert shares == sorted(shares)
    assert stream.admin.api("GET", f"jobs/{job['id']}/")["state"] == "cancelled"
    assert not stream.project.versions.exists()
