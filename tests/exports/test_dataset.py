import io
import json
import subprocess
import sys
import zipfile
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from annotation.corpus.tree import tree_of
from annotation.labeling.adjudication import rule
from annotation.labeling.campaigns import create_campaign
from annotation.learning.examples import gather
from annotation.learning.models import Prediction
from tests.support.study import post

LOAD = """
import datasets, json, sys
loaded = [datasets.load_dataset(folder, cache_dir=sys.argv[1]) for folder in sys.argv[2:]]
print(json.dumps([{split: list(rows) for split, rows in dataset.items()} for dataset in loaded], default=str))
"""


@pytest.fixture
def export(study, capfdbinary):
    def run(*options):
        capfdbinary.readouterr()
        call_command("export", "dataset", "--project", "study", *map(str, options))
        return {row["entity"]: row for row in map(json.loads, capfdbinary.readouterr().out.splitlines())}

    return run


@pytest.fixture
def ten_films(study):
    """Film n has its cut-off on day 10n, a post then, and later posts 25 days on and on day 100."""
    days = [(number, day) for number in range(10) for day in (number * 10, min(number * 10 + 25, 99), 100)]
    study.load("posts", [post(key, f"I saw Zorvath {number}", day) for key, (number, day) in enumerate(days)])
    cutoffs = [date.fromordinal(date(2025, 3, 1).toordinal() + number * 10) for number in range(10)]
    films = [{"name": f"Zorvath {number}", "as_of": str(day), "type": "Film"} for number, day in enumerate(cutoffs)]
    study.load("entities", films)


def ask(study, name, kind, **settings):
    return create_campaign(study.project, None, study.project.entities.filter(name=name), kind=kind, **settings)


def labels(posts):
    return [(post["id"], post["label"], post["label_source"]) for post in posts]


def test_labels_come_from_people_and_say_how(study, export):
    study.add_names(2, type="Album")
    study.add_names(2)
    prediction = {"emerging_score": 1, "post_scores": {}, "types": [], "best_type": "Film", "support": []}
    Prediction.objects.create(entity=study.entity("Zorvath 3"), **prediction)
    emerging = ask(study, "Zorvath 0", "emerging", overlap=2, audit_share=0)
    for person in (study.ann, study.bob):
        person.answer_all(emerging, "emerging")
    rule(study.judge.user, ask(study, "Zorvath 0", "type", audit_share=0).items.get(), "VideoGame")
    study.ann.answer_all(ask(study, "Zorvath 2", "emerging", overlap=1, audit_share=1), "not_emerging")
    study.ann.answer_all(ask(study, "Zorvath 3", "emerging"), "emerging")
    rows = export()
    fields = ("emerging", "emerging_source", "type", "type_source", "held_out")
    assert {name: [row[field] for field in fields] for name, row in rows.items()} == {
        "Zorvath 0": [True, "majority", "VideoGame", "ruling", False],
        "Zorvath 1": [None, None, "Album", "curated", False],
        "Zorvath 2": [False, "majority", None, None, True],
    }
    assert labels(rows["Zorvath 0"]["emerging_posts"]) == [
        ("p0", True, "marked"),
        ("p1", None, None),
        ("p2", None, None),
    ]
    assert labels(rows["Zorvath 2"]["emerging_posts"]) == [(f"p{key}", False, "entity_verdict") for key in (6, 7, 8)]
    (trained_on,) = (one for one in gather(study.project, tree_of(study.project)).examples if one.emerging)
    assert (trained_on.type, trained_on.marks) == ("VideoGame", {0: True})


def test_a_homograph_keeps_its_settled_first_day_and_the_day_before(study, export):
    names = ("Lantern", "Harbour", "Meadow")
    study.load("posts", [post(day, f"{day}: {', '.join(names)}", day) for day in range(10)])
    study.load("entities", [{"name": name, "homograph": True, "type": "Film"} for name in names])
    for name, verdict in [("Lantern", "2025-03-05"), ("Harbour", "never")]:
        study.ann.answer_all(ask(study, name, "first_day", preset="solo"), verdict)
    (row,) = export().values()
    assert [post["id"] for post in row["emerging_posts"]] == ["p3", "p4"] and row["prevalent_posts"] == []
    fields = ("first_day", "first_day_source", "type_source", "emerging_source")
    assert [row[field] for field in fields] == ["2025-03-05", "majority", "curated", "first_day"]


def test_splits_follow_time_and_hold_no_post_from_a_later_split(study, ten_films, export):
    def splits(*options):
        return "".join(row["split"][:2] + " " for row in export(*options).values()).strip()

    rows = export()
    assert splits() == "tr tr tr tr tr tr tr va te te"
    assert [len(row["prevalent_posts"]) for row in rows.values()] == [1, 1, 1, 1, 1, 0, 0, 0, 1, 0]
    assert splits("--validation-from=2025-03-21", "--test-from=2025-04-10") == "tr tr va va te te te te te te"
    study.admin.api("PATCH", "", {"training_end": "2025-04-10"})
    assert splits() == "tr tr tr tr va te te te te te"


def test_a_deleted_post_keeps_only_its_label(study, export):
    study.ann.answer_all(study.campaign(entities=1, preset="solo"), "emerging")
    study.project.posts.filter(source_id__in=["p0", "p1"]).update(text="", folded="", urls=[])
    deleted, kept = export()["Zorvath 0"]["emerging_posts"]
    assert [deleted[field] for field in ("id", "label", "text", "author")] == ["p0", True, None, None]
    assert kept["id"] == "p2"


def test_the_release_form_holds_no_text_authors_or_usernames(study, fetch):
    campaign = study.campaign(entities=4, name="<b>Round | 1", overlap=2, guideline="Mark what *introduces* it.")
    study.load("entities", [{"name": f"Zorvath {number}", "type": "VideoGame"} for number in range(2)])
    for person in (study.cho, study.bob):
        person.answer_all(campaign, lambda item: "not_emerging" if item["name"] == "Zorvath 3" else "emerging")
    archive = zipfile.ZipFile(io.BytesIO(fetch(study.judge, "dataset", ids_only=True, test_from="")))
    assert archive.namelist() == ["data/train.jsonl", "README.md"]
    data, card = (archive.read(name).decode() for name in archive.namelist())
    assert '"p0"' in data and "puzzle" not in data and "writer" not in data and "bob" not in card
    for line in [
        "| train | 2025-03-03 to 2025-03-03 | 4 | 0 | 1 | 12 | 0 |",
        "| &emsp;VideoGame | 2 | 6 |",
        "| **TOTAL** | 3 | 9 |",
        "| emerging | `majority` | 4 |",
        r"\<b\>Round \| 1",
        "annotator-2 (4), annotator-1 (4)",
        "| All items | Fleiss' kappa | 1.00 (",
        "> Mark what *introduces* it.",
    ]:
        assert line in card
    assert b"bob (4)" in zipfile.ZipFile(io.BytesIO(fetch(study.judge, "dataset", names=True))).read("README.md")


def test_the_datasets_library_opens_every_form_alike(study, ten_films, export, tmp_path):
    # Only the last split has aliases and post labels, so the columns cannot be inferred from the first.
    study.load("entities", [{"name": "Zorvath 9", "aliases": ["ゾルヴァス"]}])
    study.ann.answer_all(ask(study, "Zorvath 9", "emerging", preset="solo"), "emerging")
    export("-o", tmp_path / "jsonl")
    export("-o", tmp_path / "ids", "--ids-only")
    export("-o", tmp_path / "parquet.zip", "--format=parquet")
    zipfile.ZipFile(tmp_path / "parquet.zip").extractall(tmp_path / "parquet")
    folders = [tmp_path / name for name in ("cache", "jsonl", "parquet", "ids")]
    environment = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    jsonl, parquet, ids = json.loads(subprocess.check_output([sys.executable, "-c", LOAD, *folders], env=environment))
    assert jsonl == parquet
    assert {split: len(rows) for split, rows in jsonl.items()} == {"train": 7, "validation": 1, "test": 2}
    assert jsonl["test"][1]["emerging_posts"][0]["created_at"] == "2025-05-30 09:00:27+00:00"
    assert ids["test"][1]["emerging_posts"] == [{"id": "p27", "label": True, "label_source": "marked"}]
    with pytest.raises(CommandError, match="not empty"):
        export("-o", tmp_path / "jsonl", "--ids-only")
