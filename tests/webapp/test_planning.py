"""PostgreSQL's plans, where its statistics have not heard of a new project or of a new study's answers."""

import json

import pytest
from django.db import connection, transaction

from annotation.corpus.bulk import values_present
from annotation.corpus.models import Post
from annotation.statements import execute
from tests.support.study import post


@pytest.fixture(autouse=True)
def known_project(other_study):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite keeps no statistics")
    other_study.load("posts", [post(n, "Old") | {"id": f"{n:0150}"} for n in range(5000)])
    execute("ANALYZE corpus_post")


@transaction.atomic
def rows_read(table, action):
    counter = "SELECT idx_tup_fetch + seq_tup_read FROM pg_stat_xact_user_tables WHERE relname = %s"
    before = execute(counter, table)[0][0]
    action()
    return execute(counter, table)[0][0] - before


def test_the_planner_learns_of_a_new_projects_posts(study):
    study.load("posts", [post(n, "New") for n in range(2000)])
    assert json.loads(study.project.posts.explain(format="json"))[0]["Plan"]["Plan Rows"] == 2000


def test_until_then_looking_ids_up_does_not_read_all_its_posts_for_each(study):
    rows = [Post(project=study.project, source_id=str(n), created_at="2025-01-01T00:00Z") for n in range(300)]
    Post.objects.bulk_create(rows)

    def look_up():
        found = values_present(Post, "project_id", study.project.pk, "source_id", list(map(str, range(290, 400))))
        assert found == set(map(str, range(290, 300)))

    assert rows_read("corpus_post", look_up) <= 110


def test_plans_that_were_made_before_the_first_answer_walk_no_table_later(study):
    campaign = study.campaign(entities=1000, overlap=1)
    execute("ANALYZE")

    def cycle():
        item = study.ann.next_item(campaign)["id"]
        study.ann.turn(campaign, answers=[{"key": str(item), "item": item, "label": "not_emerging"}])

    for _ in range(40):
        cycle()
    assert rows_read("labeling_item", cycle) < 40
    # Each of the two requests has one look-up outside the campaign's turn, which may walk these 40 rows.
    assert rows_read("labeling_assignment", cycle) < 3 * 40
