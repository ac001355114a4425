"""Adding and editing entities."""

import hashlib
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from annotation.corpus.models import NAME_LIMIT, Entity
from annotation.corpus.scanning import forget_mentions, names_changed
from annotation.corpus.tree import tree_of
from annotation.errors import ConflictError, RefusalError
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import enqueue
from annotation.projects.models import Action, Member, Project, record
from modeling.text import fold

ALIAS_LIMIT = 100


def set_names(entity: Entity, name: str, aliases: Iterable[str]) -> None:
    """Set the name and aliases, without repeats, and the fields that follow from them."""
    names: dict[str, str] = {}
    for written in (name, *aliases):
        names.setdefault(fold(written), " ".join(written.split()))
    if not fold(name):
        raise RefusalError(_("An entity needs a name."))
    names.pop("", None)
    if len(names) > ALIAS_LIMIT + 1 or max(map(len, names.values())) > NAME_LIMIT:
        limits = {"aliases": ALIAS_LIMIT, "characters": NAME_LIMIT}
        raise RefusalError(_("The limits are %(aliases)d aliases, and %(characters)d characters a name.") % limits)
    entity.name, *entity.aliases = names.values()
    entity.key, entity.search = fold(name), "\n".join(names)


def new_entity(project: Project, name: str, aliases: Iterable[str] = (), **fields: Any) -> Entity:
    entity = Entity(project=project, **fields)
    set_names(entity, name, aliases)
    # A hash, so that a study rebuilt from the same files audits the same entities.
    entity.draw = int.from_bytes(hashlib.sha256(f"{project.slug}\n{entity.key}".encode()).digest()[:6]) / 2**48
    return entity


def same_sense(first: Entity, second: Entity) -> bool:
    """Namesakes are different entities only if they are homographs that differ in type or description."""
    if not (first.homograph and second.homograph):
        return first.homograph == second.homograph
    return (first.type, fold(first.description)) == (second.type, fold(second.description))


def _check(entity: Entity) -> None:
    if entity.type:
        known = tree_of(entity.project).find(entity.type)
        if known is None:
            raise RefusalError(_("The project has no type called “%s”.") % entity.type)
        entity.type = known.name
    namesakes = entity.project.entities.current().filter(key=entity.key).exclude(pk=entity.pk)
    if any(same_sense(entity, namesake) for namesake in namesakes):
        raise ConflictError(_("The project already has “%s” in this sense.") % entity.name, "duplicate")


@transaction.atomic
def add_entity(admin: Member, name: str, aliases: Iterable[str] = (), **fields: Any) -> Entity:
    names_changed(admin.project)
    entity = new_entity(admin.project, name, aliases, **fields)
    _check(entity)
    entity.save()
    record(admin.project, admin.user, Action.ENTITY_ADDED, entity.name)
    enqueue(admin.project, JobKind.SCAN, admin.user)
    return entity


@transaction.atomic
def change_entity(admin: Member, entity: Entity, **changes: Any) -> Entity:
    names_changed(admin.project)
    entity.refresh_from_db()
    before = {field: getattr(entity, field) for field in changes}
    searched = set(entity.search.split("\n"))
    for field, value in changes.items():
        setattr(entity, field, value)
    set_names(entity, entity.name, entity.aliases)
    _check(entity)
    entity.save()
    if searched != set(entity.search.split("\n")):
        forget_mentions(entity)
        entity.refresh_from_db()
    if changed := {field: f"{old} → {new}" for field, old in before.items() if (new := getattr(entity, field)) != old}:
        record(admin.project, admin.user, Action.ENTITY_CHANGED, entity.name, **changed)
        enqueue(admin.project, JobKind.SCAN, admin.user)
    return entity
