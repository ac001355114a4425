"""Merging and splitting entities. Answers stay with the items that they were given to."""

from collections.abc import Collection

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.corpus.entities import add_entity, change_entity
from annotation.corpus.models import Entity
from annotation.corpus.scanning import names_changed
from annotation.errors import RefusalError
from annotation.labeling.campaigns import place
from annotation.labeling.models import Campaign, CampaignState
from annotation.projects.models import Action, Member, record
from modeling.text import fold

_INHERITED = ("description", "as_of", "emerging", "type", "first_day")


@transaction.atomic
def merge(admin: Member, entity: Entity, into: Entity) -> Entity:
    """`into` takes the names, and the verdicts and curated labels that it lacks. A split undoes it."""
    names_changed(admin.project)
    if admin.project.entities.current().filter(pk__in=[entity.pk, into.pk]).count() != 2:
        raise RefusalError(_("Choose another entity to merge into."))
    unserved = entity.items.filter(shown__isnull=True, basis="").exclude(campaign__state=CampaignState.CLOSED)
    for campaign in Campaign.objects.filter(pk__in=unserved.values("campaign")).order_by("pk"):
        campaign.lock()
        items = campaign.items.filter(entity=entity, shown__isnull=True, basis="")
        if campaign.items.filter(entity=into).exists():
            items.delete()
        else:
            for item in items:
                item.entity = into
                place(item, campaign, item.position)
                item.save()
    entity.absorbed.update(merged_into=into)
    Entity.objects.filter(pk=entity.pk).update(merged_into=into)
    inherited = {field: getattr(entity, field) for field in _INHERITED if getattr(into, field) in (None, "")}
    record(admin.project, admin.user, Action.ENTITY_MERGED, into.name, absorbed=entity.name)
    return change_entity(admin, into, aliases=[*into.aliases, *entity.names], **inherited)


@transaction.atomic
def split(admin: Member, entity: Entity, aliases: Collection[str]) -> Entity:
    """Make the given aliases an entity of their own. One that was merged in under such a name comes back."""
    leaving = {fold(alias) for alias in aliases}
    moved = [alias for alias in entity.aliases if fold(alias) in leaving]
    if not moved or len(moved) != len(leaving):
        raise RefusalError(_("Choose one or more of the entity's aliases."))
    change_entity(admin, entity, aliases=[alias for alias in entity.aliases if alias not in moved])
    record(admin.project, admin.user, Action.ENTITY_SPLIT, entity.name, aliases=", ".join(moved))
    if former := entity.absorbed.filter(key__in=leaving).first():
        return change_entity(admin, former, merged_into=None, aliases=moved)
    return add_entity(admin, moved[0], moved[1:])
