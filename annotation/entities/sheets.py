"""What one person may see of each entity. Every page, API route and export of entities goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, prefetch_related_objects

from annotation.corpus.models import Entity
from annotation.labeling.labels import cutoff_of, items_about, prediction_of, verdicts_on
from annotation.labeling.models import CampaignState, Item
from annotation.labeling.queue import left_for
from annotation.learning.models import Prediction
from annotation.planning import Probe
from annotation.projects.models import Member, Project

ROW_FIELDS = (
    *("name", "aliases", "homograph", "as_of", "cutoff", "burst_day", "posts", "discovered_on", "rising"),
    *("knowledge_base", "knowledge_base_title", "description", "emerging", "type", "first_day", "verdicts"),
    *("emerging_score", "types", "best_type", "first_days"),
)


@dataclass(frozen=True)
class Sheet:
    entity: Entity
    verdicts: dict[str, str]
    curated: dict[str, Any]
    prediction: Prediction | None
    cutoff: date | None
    withheld: bool  # something is hidden because an item about the entity is open to the viewer
    blind: bool  # the prediction too

    def as_row(self) -> dict[str, Any]:
        entity, prediction = self.entity, self.prediction
        discovery, link = getattr(entity, "discovery", None), getattr(entity, "link", None)
        return {
            "name": entity.name,
            "aliases": entity.aliases,
            "homograph": entity.homograph,
            "as_of": entity.as_of,
            "cutoff": self.cutoff,
            "burst_day": entity.burst_day,
            "posts": entity.post_count,
            "discovered_on": discovery and discovery.day,
            "rising": bool(discovery and discovery.rising),
            "knowledge_base": link and link.status,
            "knowledge_base_title": (link and link.title) or None,
            **{field: self.curated.get(field) for field in ("description", "emerging", "type", "first_day")},
            "verdicts": self.verdicts,
            "emerging_score": prediction and prediction.emerging_score,
            "types": prediction.types if prediction else [],
            "best_type": prediction and prediction.best_type,
            "first_days": prediction.first_days if prediction else [],
        }


def open_to(member: Member, items: QuerySet[Any]) -> QuerySet[Any]:
    """Those of `items` that the member can still answer."""
    items = items.filter(campaign__desk=False).exclude(campaign__state=CampaignState.CLOSED)
    # An annotator can revise until the campaign closes. A reviewer is blinded only where they label too.
    return left_for(member.user, items.filter(campaign__seats__user=member.user)) if member.is_reviewer else items


def is_open_to(member: Member, entity: str = "pk") -> Q:
    """A filter on entities, or on rows whose field `entity` is one: the member can still answer an item about it."""
    own, merged = (Item.objects.filter(**{path: OuterRef(entity)}) for path in ("entity", "entity__merged_into"))
    return Q(Probe(open_to(member, own))) | Q(Probe(open_to(member, merged)))


def not_open_to(member: Member, entities: QuerySet[Entity]) -> QuerySet[Entity]:
    """For lists whose order or filters would give away a verdict or a prediction."""
    return entities.exclude(is_open_to(member))


def sheets(project: Project, entities: Sequence[Entity], viewer: Member | None) -> list[Sheet]:
    """Without a viewer, as in a command, nothing is hidden."""
    prefetch_related_objects(list(entities), "prediction", "discovery", "link")
    keys = [entity.pk for entity in entities]
    verdicts, open_items = verdicts_on(project, keys), {}
    if viewer:
        open_items = dict(open_to(viewer, items_about(project, keys)).order_by("audit").values_list("subject", "audit"))
    result = []
    for entity in entities:
        own, withheld = verdicts.get(entity.pk, {}), entity.pk in open_items
        # Curated labels may be gold answers, so annotators never see them.
        shows_curated = not withheld and (viewer is None or viewer.is_reviewer)
        curated = {field: getattr(entity, field) for field in ("description", "emerging", "type", "first_day")}
        sheet = Sheet(
            entity,
            verdicts={} if withheld else own,
            curated={field: value for field, value in curated.items() if shows_curated and value not in (None, "")},
            prediction=None if open_items.get(entity.pk) else prediction_of(entity),
            cutoff=cutoff_of(entity, own) if shows_curated or not entity.homograph else None,
            withheld=withheld,
            blind=open_items.get(entity.pk, False),
        )
        result.append(sheet)
    return result
