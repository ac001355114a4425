"""Verdicts that a model strongly doubts. They stand until an adjudicator rules otherwise."""

from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform, KeyTransform

from annotation.entities.sheets import is_open_to
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.models import Basis, Item, KindName, Outcome
from annotation.learning.examples import is_reserved
from annotation.loop.evidence import QUESTIONS, proposal
from annotation.projects.models import Member

SURE = 0.9

# Training on a wrong verdict silences the doubt, so what the model said when the item was served counts too.
_DOUBTED_THEN = Q(shown__suggestions__0__p__gte=SURE) & ~Q(verdict=F("model_label"))
_DOUBTED_NOW = (
    Q(campaign__kind=KindName.TYPE, entity__prediction__types__0__p__gte=SURE)
    & ~Q(verdict=KeyTextTransform("type", KeyTransform("0", "entity__prediction__types")))
    | Q(verdict=NOT_EMERGING, entity__prediction__emerging_score__gte=SURE)
    | Q(verdict=EMERGING, entity__prediction__emerging_score__lte=1 - SURE)
)
# A filter on items. Correcting audit or held-out verdicts only where the model objects would flatter its accuracy.
DOUBTED = (
    Q(outcome=Outcome.SETTLED, campaign__kind__in=QUESTIONS)
    & ~Q(basis=Basis.RULING)
    & (_DOUBTED_THEN | _DOUBTED_NOW)
    & ~is_reserved()
)


def doubted_items(member: Member) -> QuerySet[Item]:
    campaigns = list(member.project.campaigns.values_list("pk", flat=True))
    items = Item.objects.filter(DOUBTED, campaign__in=campaigns, entity__merged_into=None).exclude(
        is_open_to(member, "entity")
    )
    return items.select_related("campaign", "entity__prediction").defer("campaign__frozen_report").order_by("-pk")


def describe(item: Item) -> dict[str, Any]:
    """The item with the model's strongest objection to its verdict."""
    opinions = [(entry["label"], entry["p"]) for entry in (item.shown or {}).get("suggestions", [])]
    if prediction := getattr(item.entity, "prediction", None):
        opinions.append(proposal(item.campaign.kind, prediction.emerging_score, prediction.types))
    label, probability = max((one for one in opinions if one[0] != item.verdict), key=lambda one: one[1])
    about = {"item": item.pk, "campaign": item.campaign_id, "kind": item.campaign.kind, "name": item.entity.name}
    return about | {"verdict": item.verdict, "predicted": label, "p": probability}
