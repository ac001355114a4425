"""The demo's simulated annotators, who mostly give the curated answer and sometimes a plausible wrong one."""

import random
from typing import Any

from django.db import transaction

from annotation.corpus.tree import tree_of
from annotation.jobs.running import Run
from annotation.labeling.answering import Submission, submit
from annotation.labeling.kinds import KINDS
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.models import CampaignState, Item, KindName
from annotation.labeling.queue import left_for
from annotation.labeling.serving import freeze
from annotation.projects.models import Project, User

_ERROR_RATE = 0.12


def _wrong_labels(item: Item, right: str) -> list[str]:
    if item.campaign.kind == KindName.FIRST_DAY:
        return [day for day, _ in (item.shown or {})["days"] if day > right][:2]
    if item.campaign.kind == KindName.TYPE:
        tree = tree_of(item.campaign.project)
        known = tree.get(right)
        return [other.name for other in tree if known and other != known and other.coarse == known.coarse][:4]
    return [NOT_EMERGING if right == EMERGING else EMERGING]


@transaction.atomic
def _answer(user: User, item: Item) -> None:
    item.campaign.lock()
    item.refresh_from_db(fields=["shown"])
    right = KINDS[item.campaign.kind].known_label(item.entity)
    if not right:
        return
    freeze(item)
    chance = random.Random(f"{user.username} {item.campaign.kind} {item.entity.key}")
    label = chance.choice(_wrong_labels(item, right) or [right]) if chance.random() < _ERROR_RATE else right
    marked = (item.shown or {})["posts"][:1] if label == EMERGING else []
    seconds = round(chance.uniform(4, 20), 1)
    submit(user, item.campaign, Submission(f"demo-{item.pk}", item.pk, label=label, marked=marked, seconds=seconds))


def simulate(project: Project, *, blind_only: bool = False) -> None:
    # Campaigns that a person creates in the demo project are left to people.
    for campaign in project.campaigns.filter(state=CampaignState.OPEN, guidelines__version=1, guidelines__user=None):
        items = campaign.items.filter(audit=True) if blind_only else campaign.items.all()
        for user in User.objects.filter(memberships__project=project, simulated=True):
            for item in left_for(user, items).select_related("entity__prediction"):
                _answer(user, item)


def simulate_job(run: Run) -> dict[str, Any]:
    simulate(run.project)
    return {}
