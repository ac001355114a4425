import re
from datetime import date
from functools import partial
from typing import Any

import orjson
from django.db import transaction

from annotation.corpus.bulk import batches, insert_rows
from annotation.corpus.imports.source import Source
from annotation.files.tables import Columns, Row
from annotation.files.values import DateStyle, list_of, text_of
from annotation.jobs.running import Run
from annotation.knowledge.models import KnownTitle, Snapshot
from modeling.text import fold

COLUMNS = Columns(
    (
        ("name", "title", "label"),
        ("title", "name", "label"),
        ("aliases", "titles", "redirects"),
        ("type", "class"),
        ("created", "created_at", "creation_date", "created_before"),
        ("year",),
    ),
    required=("name",),
)
_STORED = ("snapshot_id", "title", "name", "key", "aliases", "type", "created")
_QUALIFIER = re.compile(r"(?<=\S)\s+\([^()]*\)$")


def _surface(title: str) -> str:
    """ "Lantern (film)" is written "Lantern" in posts."""
    return _QUALIFIER.sub("", title.replace("_", " ").strip())


def _parse_title(snapshot: Snapshot, dates: DateStyle, row: Row) -> tuple[Any, ...]:
    written = text_of(row, "name", required=True, limit=500)
    name, title = _surface(written), text_of(row, "title", limit=500).strip() or written
    aliases = [alias for alias in dict.fromkeys(map(_surface, list_of(row, "aliases", r"[|;\n]"))) if alias != name]
    year = text_of(row, "year").strip()
    created = dates.day_of(row, "created") or dates.day_of({"year": year and f"{year}-01-01"}, "year")
    entity_type = text_of(row, "type").strip()
    day = created.isoformat() if created else None
    return snapshot.pk, title, name, fold(name), orjson.dumps(aliases).decode(), entity_type, day


def import_kb(run: Run) -> dict[str, Any]:
    """Add titles to the snapshot of the given day. A title that it has already takes the new row's values."""
    source = Source(run)
    as_of = date.fromisoformat(run.params.get("as_of") or run.job.created_at.date().isoformat())
    snapshot, _ = Snapshot.objects.get_or_create(project=run.project, as_of=as_of)
    read = added = 0
    for batch in batches(source.rows(COLUMNS, partial(_parse_title, snapshot, source.dates), run.progress), 5000):
        by_title = {row[1]: row for row in batch}
        with transaction.atomic():
            run.project.lock()
            replaced, _ = snapshot.titles.filter(title__in=by_title).delete()
            insert_rows(KnownTitle, _STORED, list(by_title.values()))
        read, added = read + len(batch), added + len(by_title) - replaced
    return source.finish(added=added, known=read - added)
