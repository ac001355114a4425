"""What one person may see of each entity. Every page, API route and export of entities goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from annotation.corpus.models import Entity
from annotation.labeling.labels import cutoff_of, items_about, prediction_of, verdicts_on
from annotation.labeling.models import CampaignState
from annotation.labeling.queue import left_for
from annotation.learning.models import Prediction
from annotation.projects.models import Member, Project


@dataclass(frozen=True)
class Sheet:
    entity: Entity
    verdicts: dict[str, str]
    curated: dict[str, Any]
    prediction: Prediction | None
    cutoff: date | None
    withheld: bool  # something is hidden because an item about the entity is open to the viewer

    def as_row(self) -> dict[str, Any]:
        entity, prediction = self.entity, self.prediction
        return {
            "name": entity.name,
            "aliases": entity.aliases,
            "homograph": entity.homograph,
            "as_of": entity.as_of,
            "cutoff": self.cutoff,
            "burst_day": entity.burst_day,
            "posts": entity.post_count,
            **{field: self.curated.get(field) for field in ("description", "emerging", "type", "first_day")},
            "verdicts": self.verdicts,
            "emerging_score": prediction and prediction.emerging_score,
            "types": prediction.types if prediction else [],
            "best_type": prediction and prediction.best_type,
            "first_days": prediction.first_days if prediction else [],
        }


def _open_to(member: Member, keys: list[int]) -> dict[int, bool]:
    """The entities with an item that the member can still answer, and whether any such item is blind."""
    items = items_about(member.project, keys).exclude(campaign__state=CampaignState.CLOSED)
    if member.is_reviewer:
        # An annotator can revise until the campaign closes. A reviewer is blinded only where they label too.
        items = left_for(member.user, items.filter(campaign__seats__user=member.user))
    return dict(items.order_by("audit").values_list("subject", "audit"))  # type: ignore[misc]


def sheets(project: Project, entities: Sequence[Entity], viewer: Member | None) -> list[Sheet]:
    """Without a viewer, as in a command, nothing is hidden."""
    keys = [entity.pk for entity in entities]
    verdicts, open_items = verdicts_on(project, keys), _open_to(viewer, keys) if viewer else {}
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
        )
        result.append(sheet)
    return result
