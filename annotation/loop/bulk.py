"""Bulk review: a reviewer reads a page of entities that the model is sure of, and strikes out the wrong ones."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.corpus.models import Entity
from annotation.corpus.reading import posts_by_key, present
from annotation.corpus.tree import tree_of
from annotation.entities.sheets import not_open_to
from annotation.errors import RefusalError
from annotation.labeling.desk import decide
from annotation.labeling.labels import items_about
from annotation.labeling.models import Item, KindName, Outcome
from annotation.learning.examples import reserved_names
from annotation.learning.versions import active_version
from annotation.loop.evidence import validation_cases
from annotation.loop.models import Review
from annotation.projects.models import Member
from modeling.sampling.accuracy import Share, confident_from

PAGE = 20
_NOTE = "bulk review"


@dataclass(frozen=True)
class Offer:
    """Without a threshold, the model has not shown that any of its predictions can be trusted this far."""

    threshold: float | None
    precision: Share | None
    entities: dict[str, list[int]]  # by predicted type, the largest group first, and in each the surest first


def _untyped(member: Member) -> QuerySet[Entity]:
    typed = items_about(member.project).filter(campaign__kind=KindName.TYPE, outcome=Outcome.SETTLED)
    entities = member.project.entities.current().filter(type="").exclude(pk__in=typed.values("subject"))
    return not_open_to(member, entities)


def offer(member: Member) -> Offer:
    project = member.project
    version, tree = active_version(project), tree_of(project)
    if not (confident := confident_from(validation_cases(version))):
        return Offer(None, None, {})
    reserved = reserved_names(project)
    struck = set(Review.objects.filter(entity__project=project, kept=False).values_list("entity", "type"))
    sure = _untyped(member).filter(prediction__version=version, prediction__types__0__p__gte=confident[0])
    rows = sure.values_list("pk", "search", "prediction__types__0")
    groups = defaultdict(list)
    for entity, search, best in sorted(rows, key=lambda row: (-row[2]["p"], row[0])):
        if tree.get(best["type"]) and (entity, best["type"]) not in struck and reserved.isdisjoint(search.split("\n")):
            groups[best["type"]].append(entity)
    return Offer(*confident, dict(sorted(groups.items(), key=lambda group: -len(group[1]))))


def page_of(offered: Offer, type_name: str) -> list[dict[str, Any]]:
    """The next entities of one type, each with the post that speaks most for it."""
    keys = offered.entities.get(type_name, [])[:PAGE]
    entities = Entity.objects.select_related("prediction").in_bulk(keys)
    posts = posts_by_key(key for entity in entities.values() for key in entity.prediction.support[:1])
    return [
        {
            "id": entity.pk,
            "name": entity.name,
            "p": entity.prediction.types[0]["p"],
            "post": next((present(posts[key], entity.names) for key in entity.prediction.support[:1]), None),
        }
        for entity in map(entities.__getitem__, keys)
    ]


def review(member: Member, type_name: str, kept: Collection[int], struck: Collection[int]) -> dict[str, list[int]]:
    """Give the kept entities the type as a verdict. Those that may not, or no longer, be reviewed are skipped.

    The prediction is not checked again: a training may have changed it since the reviewer read the page.
    """
    if not tree_of(member.project).get(type_name):
        raise RefusalError(_("The project has no type called “%s”.") % type_name)
    if set(kept) & set(struck):
        raise RefusalError("An entity cannot be both kept and struck out.")
    reserved, given = reserved_names(member.project), {*kept, *struck}
    with transaction.atomic():
        member.project.lock()
        untyped = _untyped(member).filter(pk__in=given).order_by("pk")
        entities = [entity for entity in untyped if reserved.isdisjoint(entity.search.split("\n"))]
        decide(member, KindName.TYPE, {entity: type_name for entity in entities if entity.pk in kept}, _NOTE)
        Review.objects.bulk_create(
            Review(entity=entity, user=member.user, type=type_name, kept=entity.pk in kept) for entity in entities
        )
    done = {entity.pk for entity in entities}
    return {"kept": sorted(done & {*kept}), "struck": sorted(done & {*struck}), "skipped": sorted(given - done)}


@transaction.atomic
def take_back(member: Member, entities: Collection[int]) -> None:
    """Undo the member's own reviews of these entities. A type that was decided again since stays."""
    member.project.lock()
    reviews = Review.objects.filter(entity__project=member.project, entity__in=entities, user=member.user)
    kept = dict(reviews.filter(kept=True).values_list("entity", "type"))
    decided = Item.objects.filter(campaign__desk=True, campaign__kind=KindName.TYPE, entity__in=kept)
    standing = [item.entity for item in decided.select_related("entity") if item.verdict == kept[item.entity_id]]
    decide(member, KindName.TYPE, dict.fromkeys(standing, ""), _NOTE)
    reviews.delete()
