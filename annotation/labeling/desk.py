"""Verdicts given outside the queue, on the radar and in bulk review.

They are rulings in a campaign that serves nobody. So they have a who and a when, train the models like any
verdict, and never enter a kappa.
"""

from collections.abc import Mapping

from django.db import transaction

from annotation.corpus.models import Entity
from annotation.labeling.adjudication import apply_ruling
from annotation.labeling.models import Campaign, CampaignState, KindName, Preset
from annotation.projects.models import Action, Member, Project, record


def _desk(project: Project, kind: KindName) -> Campaign:
    settings = {"name": "Radar and bulk review", "preset": Preset.SOLO, "overlap": 1, "audit_share": 0}
    if not project.campaigns.filter(desk=True, kind=kind).exists():
        project.lock()
    return project.campaigns.get_or_create(desk=True, kind=kind, defaults=settings | {"state": CampaignState.PAUSED})[0]


@transaction.atomic
def decide(reviewer: Member, kind: KindName, labels: Mapping[Entity, str], note: str = "") -> None:
    """Give each entity its label as a verdict. An empty label takes back what was decided here."""
    desk = _desk(reviewer.project, kind)
    desk.lock()
    for entity, label in labels.items():
        item, _ = desk.items.get_or_create(entity=entity, defaults={"position": 0, "open": False})
        item.campaign = desk
        apply_ruling(reviewer.user, item, label, note)
        record(reviewer.project, reviewer.user, Action.DECIDED, entity.name, question=kind, label=label, note=note)
