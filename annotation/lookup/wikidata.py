"""Asking Wikidata what a page is about, and naming that with a type."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from django.conf import settings

from annotation.knowledge.ontology import Ontology
from annotation.lookup.client import Client
from annotation.projects.models import Project

# The API allows 50, but it sends every claim of each.
ITEMS_PER_REQUEST = 20
_INSTANCE_OF, _OCCUPATION = "P31", "P106"


class Classes(NamedTuple):
    instance_of: list[str]
    occupations: list[str]


def _values(entity: Mapping[str, Any], property_id: str) -> list[str]:
    """Preferred values first. A deprecated one is known to be wrong, and "somevalue" and "novalue" name nothing."""
    claims = (entity.get("claims") or {}).get(property_id, ())
    ranked = sorted(claims, key=lambda claim: claim.get("rank") != "preferred")
    snaks = (claim["mainsnak"] for claim in ranked if claim.get("rank") != "deprecated")
    return [str(snak["datavalue"]["value"]["id"]) for snak in snaks if "datavalue" in snak]


def classes_of(client: Client, items: Sequence[str]) -> dict[str, Classes]:
    reply = client.ask(settings.WIKIDATA_API, {"action": "wbgetentities", "props": "claims", "ids": "|".join(items)})
    return {
        entity.get("redirects", {}).get("from", item): Classes(
            _values(entity, _INSTANCE_OF), _values(entity, _OCCUPATION)
        )
        for item, entity in reply["entities"].items()
    }


@cache
def builtin_classes() -> dict[str, str]:
    lines = (files("annotation.lookup") / "wikidata_types.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {item: name for name, items in (line.split("\t") for line in lines) for item in items.split()}


class Typer:
    """From Wikidata's classes to the built-in types, and to the classes that the project has imported."""

    def __init__(self, project: Project) -> None:
        imported = project.known_classes.order_by("name").values_list("name", "wikidata")
        self._types = {item: name for name, items in imported for item in items} | builtin_classes()
        self._ontology = Ontology(project)

    def type_of(self, classes: Classes) -> str:
        """The first class that has a type, or a narrower one after it. Every human is a Person, but has a job."""
        names = [self._types[item] for item in (*classes.instance_of, *classes.occupations) if item in self._types]
        best = next(filter(self._ontology.builtin, names), next(iter(names), ""))
        for name in names:
            if self._ontology.lineage(best)[0] in self._ontology.lineage(name)[1:]:
                best = name
        return best
