"""Keeping the entities and their places on the radar equal to what the search has found.

Only an entity that discovery made, and that nobody has worked on, is ever renamed, moved to another day or withdrawn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.corpus.bulk import batches
from annotation.corpus.entities import ALIAS_LIMIT, new_entity, set_names
from annotation.corpus.models import Entity
from annotation.corpus.scanning import forget_mentions, names_changed
from annotation.discovery.models import Discovery
from annotation.labeling.models import Item
from annotation.projects.models import Project
from annotation.webhooks.events import emit
from modeling.discovery.register import Finding
from modeling.text import fold

_BATCH = 250


@dataclass
class _Known:
    entity: Entity
    discovery: Discovery | None
    asked_about: bool = False

    @property
    def untouched(self) -> bool:
        entity, discovery = self.entity, self.discovery
        if discovery is None or self.asked_about or entity.merged_into_id:
            return False
        made = (discovery.names, discovery.day, discovery.new_sense)
        labelled = entity.emerging is not None or entity.type or entity.description or entity.first_day
        return not labelled and (list(entity.names), entity.as_of, entity.homograph) == made


class _Directory:
    """A project's entities, under every name that they have or that discovery once gave them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        used = Exists(Item.objects.filter(entity=OuterRef("pk"))) | Exists(
            Entity.objects.filter(merged_into=OuterRef("pk"))
        )
        entities = project.entities.select_related("discovery").annotate(used=used).order_by("pk")
        self.entries = {
            entity.pk: _Known(entity, getattr(entity, "discovery", None), entity.used) for entity in entities
        }
        self._owners: dict[str, _Known] = {}
        for entry in self.entries.values():
            self._list(entry)

    def _list(self, entry: _Known) -> None:
        current = entry
        while current.entity.merged_into_id:
            current = self.entries[current.entity.merged_into_id]
        for name in (*entry.entity.search.split("\n"), *map(fold, entry.discovery.names if entry.discovery else ())):
            self._owners.setdefault(name, current)

    def owner(self, finding: Finding) -> _Known | None:
        return next(filter(None, (self._owners.get(fold(name)) for name in finding.names)), None)

    def _names_for(self, entry: _Known, finding: Finding) -> list[str]:
        """Nobody else's names. A worked-on entity only gains aliases, and never one that a person took away."""
        names = list(entry.entity.names)
        if entry.untouched:
            return [name for name in finding.names if self._owners.get(fold(name), entry) is entry]
        if entry.discovery and entry.discovery.names:
            names += [name for name in finding.names if fold(name) not in self._owners][: ALIAS_LIMIT + 1 - len(names)]
        return names

    def is_current(self, entry: _Known, finding: Finding) -> bool:
        row = entry.discovery
        if row is None or (row.day, row.posts, row.rising, row.new_sense) != tuple(_facts(finding).values()):
            return False
        return self._names_for(entry, finding) == list(entry.entity.names)

    def store(self, finding: Finding) -> bool:
        """Return whether an entity came onto the radar."""
        name, *aliases = finding.names
        if entry := self.owner(finding):
            old = entry.discovery
            given = self._update(entry, finding)
        else:
            entity = new_entity(self.project, name, aliases, as_of=finding.day, homograph=finding.new_sense)
            entity.save()
            entry, old, given = _Known(entity, None), None, list(entity.names)
        rose = finding.burst is not None and (old is None or old.rising)
        found_at = old.found_at if old and not rose else timezone.now()
        entry.discovery = Discovery(entity=entry.entity, names=given, found_at=found_at, **_facts(finding))
        entry.discovery.save(force_insert=old is None)
        self._list(entry)
        if rose:
            facts = {"day": finding.burst, "aliases": entry.entity.aliases, "new_sense": finding.new_sense}
            emit(self.project, "entity.emerged", {"entity": entry.entity.pk, "name": entry.entity.name, **facts})
        return old is None

    def _update(self, entry: _Known, finding: Finding) -> list[str]:
        """Return the names that discovery has given the entity."""
        entity, untouched = entry.entity, entry.untouched
        before, (name, *aliases) = entity.names, self._names_for(entry, finding)
        set_names(entity, name, aliases)
        if untouched:
            entity.as_of, entity.homograph = finding.day, finding.new_sense
        entity.save(update_fields=["name", "aliases", "key", "search", "as_of", "homograph"])
        if set(before) != set(entity.names):
            forget_mentions(entity)
        if untouched:
            for dropped in set(map(fold, before)) - set(map(fold, entity.names)):
                self._owners.pop(dropped)
            return list(entity.names)
        return [*(entry.discovery.names if entry.discovery else ()), *entity.names[len(before) :]]


def _facts(finding: Finding) -> dict[str, object]:
    return {"day": finding.day, "posts": finding.posts, "rising": not finding.burst, "new_sense": finding.new_sense}


def record_findings(project: Project, findings: Sequence[Finding]) -> int:
    """`findings` are all of the stream's, oldest first. Return the number of entities that came onto the radar."""
    directory = _Directory(project)
    matched: set[int] = set()
    pending = []
    for finding in findings:
        entry = directory.owner(finding)
        # Where a person has merged two findings, the earlier one speaks for both.
        speaks = entry is not None and (entry.untouched or entry.entity.pk not in matched)
        if entry is None or (speaks and not directory.is_current(entry, finding)):
            pending.append(finding)
        if entry:
            matched.add(entry.entity.pk)
    withdrawn = [key for key, entry in directory.entries.items() if key not in matched and entry.untouched]
    found = 0
    # Each batch reads the entities again under the project's lock, since people may be editing them.
    for keys in batches(withdrawn, _BATCH):
        with transaction.atomic():
            names_changed(project)
            entries = _Directory(project).entries
            Entity.objects.filter(pk__in=[key for key in keys if key in entries and entries[key].untouched]).delete()
    for some in batches(pending, _BATCH):
        with transaction.atomic():
            names_changed(project)
            found += sum(map(_Directory(project).store, some))
    return found
