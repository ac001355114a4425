"""Reading one person's answer to one item from a row."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

from annotation.corpus.imports.reading import date_style
from annotation.corpus.models import NAME_LIMIT
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.files.tables import BadRowError, Columns, Row
from annotation.files.values import id_of, text_of, truth_of
from annotation.formats.choosing import LeftOutError
from annotation.labeling.kinds import KINDS
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.kinds.notability import KNOWN_AS, NOT_NOTABLE, NOTABLE
from annotation.labeling.kinds.type import NO_TYPE
from annotation.labeling.models import Item, KindName
from annotation.projects.models import Project
from modeling.text import fold

_NAMES = ("entity", "entity_name", "name", "名前")
COLUMNS = Columns(
    (
        ("item", "item_id", "task", "task_id", *_NAMES, "id"),
        (*_NAMES, "task_text"),
        ("annotator", "annotator_id", "rater", "worker", "worker_id", "coder", "user", "username", "回答者"),
        ("label", "answer", "choice", "type", "emerging", "first_day", "class", "category", "ラベル"),
        ("post", "post_id"),
        ("answered_at", "updated_at", "created_at"),
        ("seconds", "lead_time"),
        # These two are in Firstday's own export.
        ("kind",),
        ("counted",),
    ),
    required=("item", "annotator", "label"),
    ids=("item", "post"),
)
# With the project's slug, this fits a username.
_ANNOTATOR_LIMIT = 90
_SECONDS = re.compile(r"\d{1,9}([.,]\d+)?")


class Given(NamedTuple):
    item: str
    entity: str
    post: int | None
    annotator: str
    label: str
    answered_at: datetime | None
    seconds: float | None


def _word(label: str) -> str:
    return re.sub(r"[ -]", "_", fold(label))


class AnswerParser:
    def __init__(self, project: Project, options: Mapping[str, Any]) -> None:
        if options.get("question") not in KINDS:
            raise RefusalError(f"Say which question the answers are to (--kind): {', '.join(KINDS)}.", "no_kind")
        self._project, self._kind, self._dates = project, options["question"], date_style(options)
        self._renamed = {fold(old): new for old, new in (options.get("labels") or {}).items()}
        self._tree = tree_of(project)
        # Each label that is no type of the project's, as it was first spelled.
        self.foreign_types: dict[str, str] = {}

    def __call__(self, row: Row) -> Given:
        written = row.get("label")
        if isinstance(written, list):
            raise BadRowError("it has several labels, and an answer is one")
        written = str(written) if isinstance(written, bool) else text_of(row, "label", limit=500).strip()
        label = self._renamed.get(fold(written), written)
        other_kind = text_of(row, "kind") in KINDS and row["kind"] != self._kind
        if not label or other_kind or truth_of(row, "counted") is False:
            raise LeftOutError
        item, annotator = id_of(row, "item"), id_of(row, "annotator")
        if not fold(item) or not annotator:
            raise BadRowError(f"{'item' if annotator else 'annotator'} is missing")
        if len(annotator) > _ANNOTATOR_LIMIT:
            raise BadRowError(f"annotator is over the limit of {_ANNOTATOR_LIMIT} characters")
        entity = " ".join(text_of(row, "entity", limit=100_000).split())[:NAME_LIMIT]
        seconds = _SECONDS.fullmatch(text_of(row, "seconds"))
        return Given(
            item,
            entity if fold(entity) else item[:NAME_LIMIT],
            self._post(row) if self._kind == KindName.POST else None,
            annotator,
            self._label(label),
            self._dates.time_of(row, "answered_at") if row.get("answered_at") else None,
            float(seconds[0].replace(",", ".")) if seconds else None,
        )

    def _post(self, row: Row) -> int:
        post_id = id_of(row, "post")
        key = self._project.posts.filter(source_id=post_id).values_list("pk", flat=True).first()
        if key is None:
            raise BadRowError(f"the project has no post {post_id!r}; import it first" if post_id else "post is missing")
        return key

    def _label(self, written: str) -> str:
        word = _word(written)
        if self._kind == KindName.TYPE:
            if known := self._tree.find(written):
                return known.name
            return NO_TYPE if word == NO_TYPE else self.foreign_types.setdefault(word, written)
        if self._kind == KindName.FIRST_DAY:
            return NEVER if word == NEVER else str(self._dates.day_of({"label": written}, "label"))
        label = written if written.startswith(KNOWN_AS) else self._yes_or_no(word)
        try:
            KINDS[self._kind].check_label(Item(), label)
        except RefusalError as refusal:
            raise BadRowError(f"label {written!r} is unknown. {refusal} Say what it means (--label OLD=NEW).") from None
        return label

    def _yes_or_no(self, word: str) -> str:
        yes, no = (NOTABLE, NOT_NOTABLE) if self._kind == KindName.NOTABILITY else (EMERGING, NOT_EMERGING)
        try:
            return yes if truth_of({"label": word}, "label") else no
        except BadRowError:
            return NOT_EMERGING if word == "prevalent" else word
