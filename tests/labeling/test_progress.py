import random

import pytest

from annotation.labeling.models import Progress

LABELS = ["emerging", "not_emerging"]


@pytest.mark.parametrize("seed", range(3))
def test_the_kept_totals_equal_a_new_count_whatever_happens(study, seed):
    chance = random.Random(seed)
    campaign = study.campaign(entities=6, adaptive=seed == 1, audit_share=0)
    path, answered = f"campaigns/{campaign.pk}/", []

    def answer():
        person = chance.choice(study.annotators)
        if item := person.next_item(campaign):
            skip = {"move": "skip", "skip_reason": "unsure"} if chance.random() < 0.2 else {}
            person.answer(campaign, item, chance.choice(LABELS), flag=chance.random() < 0.2, **skip)
            answered.append((person, item | {"revision": item["revision"] + 1}))

    def undo():
        if answered:
            person, item = answered.pop()
            person.answer(campaign, item, move="undo")

    def rule():
        item = chance.choice(campaign.items.order_by("pk"))
        study.judge.api("POST", f"{path}items/{item.pk}/ruling/", {"label": chance.choice([*LABELS, ""])})

    def extend():
        study.add_names(1)
        study.admin.api("POST", f"{path}extend/", {"filter": {}, "overlap": 4})

    for step in chance.choices([answer, undo, rule, extend], [12, 3, 1, 1], k=35):
        step()
        kept = study.admin.api("GET", path)["progress"]
        Progress.objects.all().delete()
        assert study.admin.api("GET", path)["progress"] == kept, step.__name__
    assert kept["answers"]
