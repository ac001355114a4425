from collections import Counter, defaultdict
from functools import partial
from typing import Any, NamedTuple

import orjson
from django.db import transaction
from django.db.models import QuerySet

from annotation.corpus.bulk import batches
from annotation.corpus.entities import new_entity, same_sense, set_names
from annotation.corpus.imports.source import Source
from annotation.corpus.models import NAME_LIMIT, Entity
from annotation.corpus.scanning import forget_mentions, names_changed, scan
from annotation.corpus.tree import Tree, tree_of
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import DateStyle, list_of, text_of, truth_of
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from annotation.planning import make_known
from annotation.projects.models import Project

COLUMNS = Columns(
    (
        ("name", "entity", "entity_name", "名前"),
        ("aliases", "alias", "別名"),
        ("as_of", "cutoff"),
        ("homograph",),
        ("description", "説明"),
        ("emerging",),
        ("type", "entity_type"),
        ("first_day",),
    ),
    required=("name",),
)
_UPDATABLE = ("as_of", "description", "emerging", "type", "first_day")


def parse_entity(project: Project, tree: Tree, dates: DateStyle, row: Row) -> Entity:
    written_type = text_of(row, "type").strip()
    entity_type = tree.find(written_type) if written_type else None
    if written_type and entity_type is None:
        raise BadRowError(f"the project has no type called {written_type!r}; add it first (import_types)")
    first_day = dates.day_of(row, "first_day")
    homograph = truth_of(row, "homograph")
    return new_entity(
        project,
        text_of(row, "name", required=True, limit=NAME_LIMIT),
        list_of(row, "aliases", r"[|;\n]"),
        as_of=dates.day_of(row, "as_of"),
        homograph=bool(homograph),
        description=text_of(row, "description", limit=1000).strip(),
        emerging=truth_of(row, "emerging"),
        type=entity_type.name if entity_type else "",
        first_day=first_day,
    )


def _match(given: Entity, namesakes: list[Entity]) -> Entity | None:
    """The entity that a row is about. A homograph's row may leave out, or add, the type or the description."""
    exact = next((namesake for namesake in namesakes if same_sense(given, namesake)), None)
    compatible = [
        namesake
        for namesake in namesakes
        if given.homograph
        and namesake.homograph
        and all("" in pair or pair[0] == pair[1] for pair in _sense_pairs(given, namesake))
    ]
    return exact or (compatible[0] if compatible else None)


def _sense_pairs(first: Entity, second: Entity) -> list[tuple[str, str]]:
    return [(first.type, second.type), (first.description, second.description)]


def _update(known: Entity, given: Entity) -> bool:
    """A value in the row replaces the stored one. An empty cell erases nothing."""
    changes = {field: value for field in _UPDATABLE if (value := getattr(given, field)) not in (None, "")}
    changed = any(getattr(known, field) != value for field, value in changes.items())
    searched = known.search
    for field, value in changes.items():
        setattr(known, field, value)
    set_names(known, known.name, [*known.aliases, *given.aliases])
    if known.pk and (changed or known.search != searched):
        known.save(update_fields=[*_UPDATABLE, "aliases", "search"])
        if known.search != searched:
            forget_mentions(known)
    return changed or known.search != searched


class Stored(NamedTuple):
    keys: list[int]  # of the entity that each row is about
    added: int
    updated: int


@transaction.atomic
def add_entities(project: Project, rows: list[Entity], *, overwrite: bool = True) -> Stored:
    names_changed(project)
    namesakes: dict[str, list[Entity]] = defaultdict(list)
    for entity in project.entities.filter(key__in={row.key for row in rows}).order_by("pk"):
        namesakes[entity.key].append(entity)
    meant, fresh, updated = [], [], 0
    for given in rows:
        known = _match(given, namesakes[given.key])
        meant.append(known or given)
        if known is None:
            namesakes[given.key].append(given)
            fresh.append(given)
        elif overwrite:
            updated += _update(known, given)
    Entity.objects.bulk_create(fresh)
    make_known(project.entities.all())
    return Stored([entity.pk for entity in meant], len(fresh), updated)


def _labels(entities: QuerySet[Entity]) -> dict[int, dict[str, Any]]:
    """What an import can change, as JSON holds it."""
    return {
        row.pop("pk"): row for row in orjson.loads(orjson.dumps(list(entities.values("pk", "aliases", *_UPDATABLE))))
    }


@transaction.atomic
def add_traced(source: Source, project: Project, rows: list[Entity]) -> Stored:
    project.lock()
    namesakes = project.entities.filter(key__in={row.key for row in rows})
    before = _labels(namesakes)
    stored = add_entities(project, rows)
    after = _labels(namesakes) if stored.updated else before
    added = sorted(set(stored.keys) - before.keys())
    changed = [[key, old, after[key]] for key, old in before.items() if old != after[key]]
    if added or changed:
        source.trace(added=added, changed=changed)
    return stored


def restore_entities(project: Project, added: list[int], changed: list[list[Any]]) -> Counter[str]:
    """Undo `add_traced`. A value that has been edited since stays, as does an entity with an item or a merge."""
    names_changed(project)
    present = project.entities.filter(pk__in=[key for key, _old, _new in changed])
    entities, now = present.in_bulk(), _labels(present)
    for key, old, new in changed:
        if entity := entities.get(key):
            for field, value in old.items():
                if now[key][field] == new[field]:
                    setattr(entity, field, value)
            searched = entity.search
            set_names(entity, entity.name, entity.aliases)
            entity.save(update_fields=[*_UPDATABLE, "aliases", "search"])
            if entity.search != searched:
                forget_mentions(entity)
    ours = project.entities.filter(pk__in=added)
    removed = ours.filter(items=None, merged_into=None, absorbed=None).delete()[1].get(Entity._meta.label, 0)
    return Counter(entities=removed, kept=ours.count(), restored=len(entities))


def import_entities(run: Run) -> dict[str, Any]:
    source = Source(run)
    parse = partial(parse_entity, run.project, tree_of(run.project), source.dates)
    read = added = updated = 0
    for batch in batches(source.rows(COLUMNS, parse, run.stage(0, 0.2)), 2000):
        stored = add_traced(source, run.project, batch)
        read, added, updated = read + len(batch), added + stored.added, updated + stored.updated
    scan(run.project, run.stage(0.2, 1))
    run.follow_with(JobKind.ANALYZE)
    return source.finish(added=added, updated=updated, known=read - added - updated)
