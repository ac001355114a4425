"""The statements of the busiest paths are counted, and their number does not grow with the study (FAULTS 11)."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.discovery.models import Discovery
from tests.support.predictions import store_prediction

# PostgreSQL gets writes along with the next statement. BEGIN and COMMIT count.
CYCLE = {"sqlite": 25, "postgresql": 19}
PAGES = {
    "/p/study/": 13,
    "/p/study/campaigns/{campaign}/": 9,
    "/p/study/campaigns/{campaign}/label/": 11,
    "/p/study/entities/": 16,
    "/p/study/entities/{entity}/": 13,
    "/p/study/radar/?period=all": 25,
    "/api/v1/projects/study/campaigns/": 5,
    "/api/v1/projects/study/campaigns/{campaign}/items/": 5,
    "/api/v1/projects/study/entities/": 9,
}
# A walk through a table, or through all of a project's or a campaign's rows, grows with the study.
WALK = re.compile(r"^SCAN|^SEARCH (labeling_item|labeling_assignment|corpus_)\w* .*\((project|campaign)_id=\?\)$")


def statements(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return [query["sql"] for query in captured]


def cycles(person, campaign, count):
    hand = person.turn(campaign, count=2)["held"]

    def cycle():
        answer = {"key": str(hand[0]), "item": hand[0], "label": "not_emerging"}
        hand[:] = person.turn(campaign, answers=[answer], count=2, have=hand[1:])["held"]

    return [statements(cycle) for _ in range(count)]


def test_a_cycle_takes_the_same_statements_at_the_start_and_near_the_end(study):
    campaign = study.campaign(entities=30)
    assert set(map(len, cycles(study.ann, campaign, 27))) == {CYCLE[connection.vendor]}


def test_no_statement_of_a_cycle_walks_a_table(study):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL rightly walks tables as small as these")
    campaign = study.campaign(entities=5, overlap=1)
    with connection.cursor() as cursor:
        for sql in (sql for sql in cycles(study.ann, campaign, 1)[0] if not sql.startswith("INSERT")):
            plan = [row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}").fetchall()]
            assert not list(filter(WALK.search, plan)), (sql, plan)


def test_pages_take_the_same_statements_for_a_few_items_and_for_many(study):
    campaign = study.campaign(entities=2, preset="solo")
    ids = {"campaign": campaign.pk, "entity": study.entity("Zorvath 0").pk}
    for more in (0, 25):
        if more:
            study.add_names(more)
            study.admin.api("POST", f"campaigns/{campaign.pk}/extend/", {"filter": {}})
        for entity in study.project.entities.filter(discovery=None):
            store_prediction(entity)
            Discovery.objects.create(entity=entity, day=entity.last_seen, posts=3)
        study.ann.answer_all(campaign, "emerging")
        counts = {}
        for path in PAGES:
            assert study.judge.get(path.format(**ids)).status_code == 200
            counts[path] = len(statements(lambda path=path: study.judge.get(path.format(**ids))))
        assert counts == PAGES
