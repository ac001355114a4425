"""Confirmed entities that the knowledge base lacks, with their evidence, for its editors."""

from collections.abc import Iterator
from typing import Any

from annotation.corpus.bulk import batches
from annotation.corpus.reading import fold_reposts, posts_in_order
from annotation.entities.sheets import Sheet, sheets
from annotation.knowledge.models import LinkStatus
from annotation.labeling.kinds.emerging import EMERGING
from annotation.labeling.kinds.notability import NOTABLE
from annotation.labeling.labels import verdicts_on
from annotation.labeling.models import KindName
from annotation.projects.models import Project
from annotation.radar.entries import ranked_post_keys

FIELDS = (
    "name",
    "aliases",
    "confirmed_as",
    "type",
    "predicted_type",
    "knowledge_base",
    "first_seen",
    "posts",
    "evidence",
)
_EVIDENCE = 5


def _confirmation(sheet: Sheet) -> str | None:
    """Assessors have seen the knowledge base's entries, so their word on it outranks the automatic link."""
    if notability := sheet.verdicts.get(KindName.NOTABILITY):
        return NOTABLE if notability == NOTABLE else None
    link = getattr(sheet.entity, "link", None)
    is_known = link is not None and link.status == LinkStatus.KNOWN
    return EMERGING if sheet.verdicts.get(KindName.EMERGING) == EMERGING and not is_known else None


def rows(project: Project) -> Iterator[dict[str, Any]]:
    for some in batches(sorted(verdicts_on(project)), 500):
        for sheet in sheets(project, list(project.entities.filter(pk__in=some).order_by("pk")), None):
            if confirmed_as := _confirmation(sheet):
                row, groups = sheet.as_row(), fold_reposts(posts_in_order(ranked_post_keys(sheet)))
                yield {field: row.get(field) for field in FIELDS} | {
                    "confirmed_as": confirmed_as,
                    "type": sheet.verdicts.get(KindName.TYPE) or row["type"],
                    "predicted_type": row["best_type"],
                    "first_seen": sheet.entity.first_seen,
                    "evidence": [
                        {
                            "id": post.source_id,
                            "day": post.created_at.date().isoformat(),
                            "text": post.text,
                            "urls": post.urls,
                        }
                        for post, *_ in groups[:_EVIDENCE]
                    ],
                }
