"""What is known about entities from people: the team's verdicts, and curated labels."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.corpus.models import Entity
from annotation.corpus.tree import Tree
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.models import Item, KindName, Outcome
from annotation.learning.models import Prediction
from annotation.planning import belonging_to
from annotation.projects.models import Project

# By post key: whether it is an emerging context, and who says so.
PostLabels = dict[int, tuple[bool, str]]


def items_about(project: Project, entities: Collection[int] | None = None) -> QuerySet[Any]:
    """Items with `subject`: their entity, or the one that it has been merged into."""
    items = Item.objects.filter(campaign__project=project)
    if entities is not None:
        family = Entity.objects.filter(Q(pk__in=entities) | Q(merged_into__in=entities))
        items = Item.objects.filter(belonging_to(project, "campaign__project"), entity__in=family)
    return items.annotate(subject=Coalesce("entity__merged_into", "entity"))


def verdicts_on(project: Project, entities: Collection[int] | None = None) -> dict[int, dict[str, str]]:
    """Each entity's latest verdict of each kind."""
    settled = items_about(project, entities).filter(outcome=Outcome.SETTLED, post=None).order_by("settled_at", "pk")
    verdicts: dict[int, dict[str, str]] = {}
    for entity, kind, verdict in settled.values_list("subject", "campaign__kind", "verdict"):
        verdicts.setdefault(entity, {})[kind] = verdict
    return verdicts


def settled_first_day(entity: Entity, verdicts: Mapping[str, str]) -> date | None:
    verdict = verdicts.get(KindName.FIRST_DAY)
    if verdict is None:
        return entity.first_day
    return None if verdict == NEVER else date.fromisoformat(verdict)


def prediction_of(entity: Entity) -> Prediction | None:
    return getattr(entity, "prediction", None)


def cutoff_of(entity: Entity, verdicts: Mapping[str, str], first_days: list[dict] | None = None) -> date | None:
    """The entity's cut-off. Until a homograph's first day is settled, the best of `first_days` stands in."""
    if not entity.homograph:
        return entity.cutoff()
    if first_days is None:
        prediction = prediction_of(entity)
        first_days = prediction.first_days if prediction else []
    proposed = date.fromisoformat(first_days[0]["day"]) if first_days else None
    return entity.cutoff(settled_first_day(entity, verdicts) or proposed)


def current_cutoff(entity: Entity) -> date | None:
    verdicts = verdicts_on(entity.project, [entity.pk]).get(entity.pk, {}) if entity.homograph else {}
    return cutoff_of(entity, verdicts)


def known_labels(entity: Entity, verdicts: Mapping[str, str], tree: Tree) -> tuple[bool | None, str | None]:
    """A verdict outranks a curated label."""
    verdict = verdicts.get(KindName.EMERGING)
    emerging = verdict == EMERGING if verdict else entity.emerging
    if emerging is None and entity.homograph:
        emerging = True
    entity_type = tree.get(verdicts.get(KindName.TYPE) or entity.type)
    return emerging, entity_type.name if entity_type else None


def post_labels(project: Project, entities: Collection[int] | None = None) -> dict[int, PostLabels]:
    """A post that nobody was asked about stays unlabelled. A verdict on the post itself outranks the rest."""
    labels: dict[int, PostLabels] = defaultdict(dict)
    settled = items_about(project, entities).filter(outcome=Outcome.SETTLED).order_by("settled_at")
    of_entities = settled.filter(campaign__kind=KindName.EMERGING, shown__isnull=False)
    for item in of_entities.filter(verdict=NOT_EMERGING).values("subject", "shown"):
        labels[item["subject"]] |= dict.fromkeys(item["shown"].get("posts", ()), (False, "entity_verdict"))
    for item in of_entities.filter(verdict=EMERGING).values("subject", "assignments__independent__marked"):
        labels[item["subject"]] |= dict.fromkeys(item["assignments__independent__marked"] or (), (True, "marked"))
    for item in settled.exclude(post=None).values("subject", "post", "verdict", "basis"):
        labels[item["subject"]][item["post"]] = (item["verdict"] == EMERGING, item["basis"])
    return labels
