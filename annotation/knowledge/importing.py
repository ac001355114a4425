from datetime import date
from functools import partial
from typing import Any

from annotation.corpus.bulk import batches
from annotation.corpus.imports.source import Source
from annotation.files.tables import Columns, Row
from annotation.files.values import DateStyle, list_of, text_of
from annotation.jobs.running import Run
from annotation.knowledge.models import Snapshot
from annotation.knowledge.ontology import Ontology
from annotation.knowledge.storing import Entry, add_entries
from modeling.knowledge.titles import surface

COLUMNS = Columns(
    (
        ("name", "title", "label"),
        ("title", "name", "label"),
        ("aliases", "titles", "redirects"),
        ("type", "class"),
        ("description", "abstract"),
        ("created", "created_at", "creation_date", "created_before"),
        ("year",),
    ),
    required=("name",),
)


def _parse_entry(dates: DateStyle, row: Row) -> Entry:
    written = text_of(row, "name", required=True, limit=500).strip()
    year = text_of(row, "year").strip()
    return Entry(
        text_of(row, "title", limit=500).strip() or written,
        surface(written),
        text_of(row, "type").strip(),
        text_of(row, "description", limit=100_000),
        dates.day_of(row, "created") or dates.day_of({"year": year and f"{year}-01-01"}, "year"),
        aliases=list_of(row, "aliases", r"[|;\n]"),
    )


def import_kb(run: Run) -> dict[str, Any]:
    source, ontology = Source(run), Ontology(run.project)
    as_of = date.fromisoformat(run.params.get("as_of") or run.job.created_at.date().isoformat())
    snapshot, _ = Snapshot.objects.get_or_create(project=run.project, as_of=as_of, looked_up=False)
    read = added = 0
    for batch in batches(source.rows(COLUMNS, partial(_parse_entry, source.dates), run.progress), 5000):
        read, added = read + len(batch), added + add_entries(snapshot, batch, ontology)[0]
    return source.finish(added=added, known=read - added)
