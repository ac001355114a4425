import pytest

from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from annotation.labeling.desk import decide
from annotation.labeling.models import KindName
from modeling.sampling.batches import BATCH
from tests.support.study import post


def reorder(study):
    run_in_foreground(study.project, JobKind.REORDER)


def queue(campaign, field="entity__name", **conditions):
    return list(campaign.items.filter(**conditions).order_by("position").values_list(field, flat=True))


@pytest.mark.parametrize("kind", KindName.values)
def test_the_least_certain_entity_is_served_first_for_each_question(study, predict, kind):
    campaign = study.campaign(kind, 6, audit_share=0, strategy="margin", posts_per_entity=1)
    shuffled = queue(campaign)
    for place, name in enumerate(shuffled):
        predict(study.entity(name), 0.95 - place / 20)
    reorder(study)
    assert queue(campaign) == shuffled[::-1]
    assert study.ann.next_item(campaign)["name"] == shuffled[-1]


def test_served_audit_and_comparison_items_keep_their_places(study, predict):
    campaign = study.campaign("type", 40, audit_share=0.2)
    held = study.ann.turn(campaign, count=8)["items"]
    for place, name in enumerate(queue(campaign)):
        predict(study.entity(name), 0.99 - place / 100)
    fixed = campaign.items.exclude(picked=True, shown=None).order_by("pk")
    before, places, order = list(fixed.values()), queue(campaign, "position"), queue(campaign)
    reorder(study)
    assert list(fixed.values()) == before
    assert queue(campaign, "position") == places
    assert queue(campaign) != order
    assert study.ann.turn(campaign, count=8)["items"] == held


def test_a_queue_longer_than_one_transaction_is_ordered_throughout(study, predict, monkeypatch):
    monkeypatch.setattr("annotation.loop.ordering._PLACES_PER_TRANSACTION", 4)
    campaign = study.campaign("emerging", 15, audit_share=0, strategy="emerging")
    for entity in study.project.entities.all():
        predict(entity, entity.draw)
    reorder(study)
    assert queue(campaign, "entity__draw") == sorted(queue(campaign, "entity__draw"), reverse=True)
    assert queue(campaign, "position") == list(range(1, 16))


def test_what_was_settled_elsewhere_is_asked_last(study, predict):
    campaign = study.campaign("type", 5, audit_share=0)
    first = study.entity(queue(campaign)[0])
    for entity in study.project.entities.all():
        predict(entity, 0.5 if entity == first else 0.9)
    decide(study.judge.member, KindName.TYPE, {first: "Film"})
    reorder(study)
    assert queue(campaign)[-1] == first.name


def test_entities_known_from_reposts_of_one_post_do_not_share_a_batch(study, predict):
    names = ["Quillo", "Harrow Vale", "Mirel Tavish", "Orvelline", "Tessik"]
    study.load("posts", [post(1000 + n, f"RT @user{n}: Is {', '.join(names)} a band or a film?") for n in range(500)])
    study.load("entities", [{"name": name} for name in names])
    campaign = study.campaign("type", 2 * BATCH, audit_share=0)
    for entity in study.project.entities.all():
        predict(entity, 0.5 if entity.name in names else 0.9)
    reorder(study)
    assert [len({*names} & {*queue(campaign)[start : start + BATCH]}) for start in (0, BATCH)] == [1, 1]
