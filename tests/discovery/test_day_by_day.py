from itertools import count

import orjson
import pytest

from annotation.corpus.entities import add_entity, change_entity
from annotation.corpus.scanning import scan
from annotation.corpus.settings import change_settings
from annotation.discovery.finding import discover
from annotation.discovery.models import Bookmark, Discovery
from annotation.webhooks.models import Delivery, Webhook
from modeling.data import no_progress
from tests.support.stream import background, day, news
from tests.support.study import post

TODAY = 20
_numbers = count()


def load(study, days, **fields):
    rows = [
        post(next(_numbers), text, offset, author=author, **fields)
        for offset, pairs in days.items()
        for text, author in pairs
    ]
    study.load("posts", rows)


def search(study, days=None):
    if days:
        load(study, days)
    return discover(study.project, no_progress)


def radar():
    return [(row.entity.names, row.day, row.posts, row.rising) for row in Discovery.objects.order_by("day", "pk")]


@pytest.fixture
def study(study):
    load(study, dict.fromkeys(range(TODAY + 1), background()))
    return study


def test_a_new_name_becomes_an_entity_once(study):
    assert search(study, {TODAY: news("Ada Quorrel") + news("Lantern", 5)}) == 2
    name, sense = study.entity("Ada Quorrel"), study.entity("Lantern")
    assert (name.aliases, name.as_of, name.homograph) == (["Quorrel"], day(TODAY), False)
    assert (sense.homograph, sense.type, sense.discovery.new_sense) == (True, "", True)
    before = list(Discovery.objects.order_by("pk").values())
    assert search(study) == 0
    Bookmark.objects.all().delete()
    assert search(study) == 0
    assert list(Discovery.objects.order_by("pk").values()) == before


def test_days_in_parts_end_as_the_whole_stream_does(study):
    search(study, {TODAY: news("Quorrel", 2)})
    assert radar() == [(("Quorrel",), day(TODAY), 2, True)]
    search(study, {TODAY: news("Ada Quorrel", 3, start=2)})
    search(study, {TODAY + 1: background(), TODAY + 2: background(), TODAY + 3: background() + news("Orvelline")})
    in_parts = radar()
    assert in_parts == [(("Ada Quorrel", "Quorrel"), day(TODAY), 5, False), (("Orvelline",), day(TODAY + 3), 4, False)]
    Bookmark.objects.all().delete()
    search(study)
    assert radar() == in_parts


def test_one_more_day_does_not_read_the_settled_ones(study):
    search(study)
    load(study, {TODAY + 1: background() + news("Orvelline")})
    steps = []
    assert discover(study.project, steps.append) == 1
    assert len(steps) == 5  # three open days, the new one, and the end


def test_older_posts_move_a_name_to_its_real_day(study):
    search(study, {TODAY: news("Orvelline")})
    search(study, {10: news("Orvelline")})
    assert radar() == [(("Orvelline",), day(10), 4, False)]
    assert study.entity("Orvelline").as_of == day(10)


def test_a_higher_threshold_withdraws_only_what_nobody_has_worked_on(study):
    search(study, {TODAY: news("Orvelline") + news("Quillo 3") + news("Zorvane")})
    scan(study.project)
    change_entity(study.admin.member, study.entity("Zorvane"), emerging=False)
    study.campaign(entities=0).items.exclude(entity__name="Orvelline").delete()
    change_settings(study.project, None, discovery_posts=10)
    search(study)
    assert sorted(study.project.entities.values_list("name", flat=True)) == ["Orvelline", "Zorvane"]


def test_a_persons_own_entity_comes_onto_the_radar_unchanged(study):
    add_entity(study.admin.member, "The witness", ["quorrel"])
    assert search(study, {TODAY: news("Ada Quorrel")}) == 1
    entity = study.project.entities.get()
    assert (entity.names, entity.as_of, entity.discovery.day) == (("The witness", "quorrel"), None, day(TODAY))


def test_names_that_a_person_took_away_do_not_return(study):
    search(study, {TODAY: news("Ada Quorrel")})
    change_entity(study.admin.member, study.entity("Ada Quorrel"), name="A. Quorrel", aliases=[])
    search(study, {TODAY + 1: background() + news("#AdaQuorrel") + news("Quorrel")})
    assert study.project.entities.get().names == ("A. Quorrel", "#AdaQuorrel")


def test_marked_reposts_do_not_count(study):
    load(study, {TODAY: news("Orvelline", 8)}, repost_of="elsewhere")
    assert search(study) == 0


def test_a_name_is_announced_once_when_it_passes_the_threshold(study):
    Webhook.objects.create(project=study.project, url="https://hooks.example/", events=["entity.emerged"])
    search(study, {TODAY: news("Orvelline", 2)})
    rising_since = Discovery.objects.get().found_at
    assert not Delivery.objects.exists()
    search(study, {TODAY + 1: background() + news("Orvelline")})
    search(study, {TODAY + 2: background() + news("Orvelline")})
    data = orjson.loads(Delivery.objects.get().body)["data"]
    assert (data["name"], data["day"]) == ("Orvelline", day(TODAY + 1).isoformat())
    assert Discovery.objects.get().found_at > rising_since


def test_a_search_that_was_killed_is_made_again(study):
    def kill(share):
        if share > 0.8:
            raise KeyboardInterrupt

    load(study, {TODAY: news("Orvelline")})
    with pytest.raises(KeyboardInterrupt):
        discover(study.project, kill)
    assert search(study) == 1


def test_posts_dated_in_the_future_settle_no_day(study):
    search(study, dict.fromkeys(range(90_000, 90_005), news("Zorvane", 1)))
    assert Bookmark.objects.get().settled == day(TODAY - 3)


def test_a_dismissed_name_stays_dismissed_under_its_aliases(study):
    search(study, {TODAY: news("Quillhaven")})
    entity = study.entity("Quillhaven")
    study.admin.api("PATCH", f"entities/{entity.pk}/", {"aliases": ["Zorvath"]})
    study.admin.api("POST", f"radar/{entity.pk}/", {"emerging": "not_emerging"})
    Bookmark.objects.all().delete()
    search(study, {TODAY + 1: background() + news("Zorvath"), TODAY + 2: background() + news("Quillhaven", start=4)})
    assert list(study.project.entities.all()) == [entity]
    assert study.admin.api("GET", "radar/")["results"] == []
