from dataclasses import asdict
from typing import Any

from django.db import transaction

from annotation.corpus.imports.source import Source
from annotation.corpus.tree import describe_type, set_types, tree_of, type_key
from annotation.errors import RefusalError
from annotation.files.rows import too_large
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import text_of
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from modeling.data import EntityType

TYPE_LIMIT = 2000
COLUMNS = Columns((("type", "class", "name"), ("coarse", "coarse_type"), ("description",)), required=("type",))


def parse_type(row: Row) -> EntityType:
    name = text_of(row, "type", required=True, limit=100).strip()
    return describe_type(name, text_of(row, "coarse", limit=100).strip(), text_of(row, "description").strip())


def import_types(run: Run) -> dict[str, Any]:
    """Replace the project's types. A file with a bad row changes nothing, since a part of a tree is a wrong tree."""
    source = Source(run)
    types: dict[str, EntityType] = {}

    def parse(row: Row) -> EntityType:
        described = parse_type(row)
        if types.get(type_key(described.name), described).coarse != described.coarse:
            raise BadRowError(f"{described.name} is listed before, under another coarse type")
        return described

    for entity_type in source.rows(COLUMNS, parse, run.progress):
        types.setdefault(type_key(entity_type.name), entity_type)
        if len(types) > TYPE_LIMIT:
            raise too_large("The file", TYPE_LIMIT, "types")
    if source.rejected:
        return source.finish(added=0)
    if not types:
        raise RefusalError("The file lists no types.")
    with transaction.atomic():
        # No rows at all stand for the built-in tree.
        source.trace(types=list(map(asdict, tree_of(run.project))) if run.project.types.exists() else [])
        set_types(run.project, types.values())
    if run.project.entities.exists():
        run.follow_with(JobKind.ANALYZE)
    return source.finish(added=len(types))
