from datetime import timedelta
from xml.etree import ElementTree

from django.test import Client
from django.utils import timezone

from annotation.corpus.tree import tree_of
from annotation.discovery.models import Discovery
from annotation.knowledge.linking import link_entities
from annotation.learning.examples import gather
from annotation.radar import missing
from annotation.radar.models import Watcher
from modeling.data import no_progress
from tests.support.radar import put_on_radar

ATOM = "{http://www.w3.org/2005/Atom}"


def listed(person, query=""):
    return [entry.entity.name for entry, _ in person.get(f"/p/study/radar/?{query}").context["rows"]]


def test_it_shows_what_is_new_since_the_last_visit_and_a_reload_is_no_new_visit(study):
    put_on_radar(study, 2)
    assert listed(study.admin) == listed(study.admin) == ["Zorvath 0", "Zorvath 1"]
    Discovery.objects.update(found_at=timezone.now() - timedelta(days=2))
    Watcher.objects.update(seen_at=timezone.now() - timedelta(days=1))
    put_on_radar(study, 1)
    assert listed(study.admin) == listed(study.admin) == ["Zorvath 2"]
    assert listed(study.admin, "period=all&min_score=0.85") == ["Zorvath 0", "Zorvath 2"]
    assert listed(study.admin, "end=2025-03-02") == []


def test_decisions_are_verdicts_that_train_and_can_be_taken_back(study):
    first, second, _ = put_on_radar(study, 3)
    study.judge.api("POST", f"radar/{first.pk}/", {"emerging": "emerging", "type": "Film"})
    study.judge.api("POST", f"radar/{second.pk}/", {"emerging": "not_emerging"})
    examples = gather(study.project, tree_of(study.project)).examples
    labels = {example.bag.name: (example.emerging, example.type) for example in examples if not example.distant}
    assert labels == {"Zorvath 0": (True, "Film"), "Zorvath 1": (False, None)}
    assert (listed(study.admin), listed(study.admin, "show=dismissed")) == (["Zorvath 0", "Zorvath 2"], ["Zorvath 1"])
    study.admin.api("POST", f"radar/{second.pk}/", {"emerging": ""})
    assert "Zorvath 1" in listed(study.admin)
    assert study.admin.api("GET", "campaigns/")["results"] == []


def test_an_entity_sent_to_a_campaign_leaves_its_annotators_radar(study):
    campaign = study.campaign(entities=1)
    (entity,) = put_on_radar(study, 1)
    study.admin.api("POST", f"radar/{entity.pk}/", {"campaign": campaign.pk})
    study.admin.api("POST", f"radar/{entity.pk}/", {"campaign": campaign.pk}, 409)
    assert (listed(study.admin), listed(study.ann)) == ([entity.name], [])


def test_saved_filters_are_ones_own(study):
    put_on_radar(study, 1)
    study.ann.post("/p/study/radar/filters/?type=Film&page=3", {"name": "Films"})
    assert [row["query"] for row in study.ann.api("GET", "radar/filters/")["results"]] == ["type=Film"]
    assert study.bob.api("GET", "radar/filters/")["results"] == []


def test_the_feed_and_the_digest_give_the_best_post_and_the_feed_ends_with_the_membership(study):
    put_on_radar(study, 1)
    assert "I finally finished Zorvath 0" in study.ann.api("GET", "radar/digest/")["text"]
    old, address = (study.ann.api("POST", "radar/feed/")["address"] for _ in range(2))
    (entry,) = ElementTree.fromstring(Client().get(address).content).iter(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}title") == "Zorvath 0"
    assert "I finally finished Zorvath 0" in entry.findtext(f"{ATOM}summary")
    assert Client().get(old).status_code == 404
    study.admin.api("PATCH", f"members/{study.ann.member.pk}/", {"active": False})
    assert Client().get(address).status_code == 404


def test_editors_get_the_confirmed_entities_that_the_knowledge_base_lacks(study):
    entities = put_on_radar(study, 4)
    study.load("kb", [{"name": "Zorvath 1", "type": "VideoGame"}])
    link_entities(study.project, no_progress)
    for entity in entities[:3]:
        study.admin.api("POST", f"radar/{entity.pk}/", {"emerging": "emerging"})
    campaign = study.campaign("notability", entities=0, preset="solo")
    study.ann.answer_all(
        campaign,
        lambda item: {"Zorvath 2": "known:Zorvath II", "Zorvath 3": "notable"}.get(item["name"], "not_notable"),
    )
    campaign.items.filter(entity__in=entities[:2]).delete()
    rows = list(missing.rows(study.project))
    assert [(row["name"], row["confirmed_as"]) for row in rows] == [("Zorvath 0", "emerging"), ("Zorvath 3", "notable")]
    assert rows[0]["evidence"][0]["text"] == "I finally finished Zorvath 0"
