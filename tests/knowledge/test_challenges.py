import json

import pytest
from django.core.management import CommandError
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.jobs.models import JobKind
from annotation.knowledge.period import mark_new
from modeling.knowledge.mentions import FormFinder, Sieve
from modeling.knowledge.words import is_named_entity
from modeling.text import fold
from tests.support.study import post, run_jobs

EARLIER = [{"title": title} for title in ("Brumble", "Ovrand", "Tessik Acid", "Quill Bridge", "The", "Harbour")]
LATER = [
    *({"title": title} for title in ("Brumble", "Ovrand", "The", "Harbour", "Zorvath <B>Prime", "List of quiet towns")),
    {"title": "Tessik Acid", "aliases": ["Kybrel"]},
    {"title": "Quill Memorial Bridge", "aliases": ["Quill Bridge"]},
    {"title": "Ovrand (company)", "description": "A holding firm for search engines"},
    {"title": "Brumble Rising"},
]
POSTS = [
    "The harbour of Brumble is calm",
    "Ovrand floods again near Quill Bridge",
    "Kybrel is approved, and Kybrel sells",
    "Ovrand becomes the holding firm of two search engines",
    "Brumble Rising opens tonight, as does Zorvath <B>Prime",
]


@pytest.fixture
def two_snapshots(study, load):
    outside = [post(20, "Kybrel before", day=-1), post(21, "Kybrel after", day=31)]
    study.load("posts", [*(post(number, text) for number, text in enumerate(POSTS)), *outside])
    load(EARLIER, as_of="2025-02-28")
    load(LATER, as_of="2025-03-31")


def test_each_mention_falls_into_one_challenge(two_snapshots, command):
    figures = json.loads(command("compare_snapshots"))
    found = [{row["title"]: row["mentions"] for row in challenge["examples"]} for challenge in figures["challenges"]]
    assert found == [
        {"Brumble": 1, "Ovrand": 1, "Quill Memorial Bridge": 1},
        {"Tessik Acid": 2},
        {"Ovrand (company)": 1},
        {"Brumble Rising": 1, "Zorvath <B>Prime": 1},
    ]
    assert figures["entities"] == {"known": {"total": 6, "in_posts": 4}, "new": {"total": 4, "in_posts": 3}}
    assert figures["forms"] == {"known": {"total": 6, "in_posts": 3}, "new": {"total": 5, "in_posts": 3}}
    assert (figures["posts"], figures["named"], figures["renamed"]) == (5, 3, 1)


def test_the_page_and_the_api_show_the_comparison_to_reviewers_only(study, other_study, two_snapshots):
    study.judge.api("GET", "snapshots/challenges/", status=404)
    study.judge.api("POST", "snapshots/challenges/", {}, status=403)
    study.admin.post("/p/study/knowledge/compare/", {"earlier": "2025-02-28", "later": "2025-03-31"})
    run_jobs(JobKind.COMPARE_SNAPSHOTS)

    assert [row["mentions"] for row in study.judge.api("GET", "snapshots/challenges/")["challenges"]] == [3, 2, 1, 2]
    page = study.judge.get("/p/study/knowledge/").text
    assert "Zorvath &lt;B&gt;Prime" in page
    assert "75%" in page
    assert [person.get("/p/study/knowledge/").status_code for person in (study.ann, other_study.admin)] == [403, 404]


def test_a_comparison_needs_two_snapshots_in_order_and_posts_between_them(study, load, command):
    load(EARLIER, as_of="2025-02-28")
    with pytest.raises(CommandError, match="two snapshots"):
        command("compare_snapshots")
    load(LATER, as_of="2025-03-31")
    for body, message in [
        ({}, "no posts between"),
        ({"later": "2025-02-28"}, "must be older"),
        ({"earlier": "2025-01-01"}, "no snapshot of 2025-01-01"),
    ]:
        assert message in study.admin.api("POST", "snapshots/challenges/", body, status=400)["message"]


def test_japanese_forms_are_not_found_inside_a_longer_word():
    text = "ゾルバスターと東都タワー、そしてゾルバスのこと"
    keys = [key for key in ("ゾルバス", "東都", "東都タワー", "こと", "西都") if key in Sieve([text])]
    assert list(FormFinder(keys, "ja").forms_in(text, fold(text))) == ["東都タワー", "ゾルバス"]


@pytest.mark.parametrize(
    ("title", "description", "language", "named"),
    [
        ("Bay of Zorvath (film)", "", "en", True),
        ("Zorvath bridge collapse", "", "en", False),
        ("ZRV", "", "en", True),
        ("Lantern", "", "en", False),
        ("Lantern", "The firm Lantern makes chips.", "en", True),
        ("Zorvite", "Miners dig zorvite.", "en", False),
        ("ゾルバス", "", "ja", True),
        ("ゾルバスの登場人物一覧", "", "ja", False),
    ],
)
def test_named_entities_are_told_by_their_capitals(title, description, language, named):
    assert is_named_entity(title, description, language) is named


@settings(derandomize=True, max_examples=50)
@given(st.sets(st.text("abé", max_size=2)), st.sets(st.text("abé", max_size=2)))
def test_merging_two_ordered_lists_finds_their_difference(earlier, later):
    assert dict(mark_new(iter(sorted(earlier)), iter(sorted(later)))) == {key: key not in earlier for key in later}
