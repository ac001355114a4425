"""A project's type tree."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields, replace
from functools import cache
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotation.corpus.models import ProjectType
from annotation.errors import RefusalError
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import enqueue
from annotation.prepared import prepared
from annotation.projects.models import Action, Member, Project, record
from modeling.data import EntityType
from modeling.text import fold
from modeling.tree import COARSE, builtin_types

OTHER = "OTHER"


def type_key(name: str) -> str:
    """Equal for "VideoGame", "video game" and "dbo:VideoGame"."""
    return re.sub(r"^(dbo:|https?://dbpedia\.org/ontology/)|[\s_-]", "", fold(name))


class Tree:
    def __init__(self, types: Iterable[EntityType]) -> None:
        self.types = list(types)
        self._by_name = {entity_type.name: entity_type for entity_type in self.types}

    def __iter__(self) -> Iterator[EntityType]:
        return iter(self.types)

    def get(self, name: str) -> EntityType | None:
        return self._by_name.get(name)

    def find(self, written: str) -> EntityType | None:
        """The type that a person means, however they spell its name."""
        key = type_key(written)
        return self.get(written) or next((known for known in self.types if _cached_key(known.name) == key), None)

    def label(self, name: str) -> str:
        """A fine or coarse type's name in the language of the interface."""
        japanese = get_language() == "ja"
        if known := self.get(name):
            return known.label_ja if japanese else known.label_en
        return COARSE[name]["ja" if japanese else "en"] if name in COARSE else name

    def for_browser(self) -> list[dict[str, str]]:
        return [
            {
                "name": known.name,
                "label": self.label(known.name),
                "coarse": self.label(known.coarse),
                "description": known.description,
                "words": f"{known.label_en} {known.label_ja}",
            }
            for known in self.types
        ]

    def choices(self) -> list[tuple[str, list[tuple[str, str]]]]:
        groups: dict[str, list[tuple[str, str]]] = {}
        for entity_type in self.types:
            groups.setdefault(self.label(entity_type.coarse), []).append(
                (entity_type.name, self.label(entity_type.name))
            )
        return [(coarse, sorted(members, key=lambda member: fold(member[1]))) for coarse, members in groups.items()]


_cached_key = cache(type_key)


@cache
def builtin_tree() -> Tree:
    return Tree(builtin_types())


@prepared
def _own_types(project: int) -> QuerySet[Any, Any]:
    return (
        ProjectType.objects.filter(project=project)
        .order_by("pk")
        .values_list(*(field.name for field in fields(EntityType)))
    )


def tree_of(project: Project) -> Tree:
    own = _own_types(project.pk)
    return Tree(EntityType(*row) for row in own) if own else builtin_tree()


def describe_type(name: str, coarse: str = "", description: str = "") -> EntityType:
    """Fill in what the user left out, from the built-in tree where it has the name."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
    known = builtin_tree().find(name) or EntityType(name, OTHER, label_en=words, label_ja=words)
    coarse = next((builtin for builtin in COARSE if type_key(builtin) == type_key(coarse)), coarse)
    return replace(known, name=name, coarse=coarse or known.coarse, description=description or known.description)


@transaction.atomic
def set_types(project: Project, types: Iterable[EntityType]) -> None:
    project.lock()
    project.types.all().delete()
    ProjectType.objects.bulk_create(ProjectType(project=project, **asdict(entity_type)) for entity_type in types)


@transaction.atomic
def save_type(admin: Member, name: str, coarse: str, description: str) -> EntityType:
    """Add a type, or describe one anew. The next analysis, which starts now, can predict it."""
    admin.project.lock()
    tree = tree_of(admin.project)
    if not type_key(name):
        raise RefusalError(_("A type needs a name."))
    if known := tree.find(name):
        saved = replace(known, coarse=coarse or known.coarse, description=description or known.description)
    else:
        saved = describe_type(name, coarse, description)
    set_types(admin.project, ({other.name: other for other in tree} | {saved.name: saved}).values())
    record(admin.project, admin.user, Action.TYPE_ADDED, saved.name, description=saved.description)
    enqueue(admin.project, JobKind.ANALYZE, admin.user)
    return saved
