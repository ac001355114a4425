from collections.abc import Sequence
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from annotation.corpus.tree import Tree
from annotation.errors import RefusalError
from annotation.knowledge.similar import similar_titles
from annotation.labeling.kinds.base import Kind, Suggestions
from annotation.labeling.models import Item, KindName
from annotation.learning.models import Prediction

NOTABLE, NOT_NOTABLE = "notable", "not_notable"
KNOWN_AS = "known:"


class Notability(Kind):
    """Should the knowledge base have the entity, or has it got it already? After Färber et al. (2016)."""

    name = KindName.NOTABILITY
    has_second_round = True

    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        return []

    def freeze(self, item: Item, cutoff: date | None, prediction: Prediction | None) -> dict[str, Any]:
        similar = [{name: str(value or "") for name, value in title.items()} for title in similar_titles(item.entity)]
        return super().freeze(item, cutoff, prediction) | {"similar": similar}

    def present(self, item: Item, shown: dict[str, Any]) -> dict[str, Any]:
        return super().present(item, shown) | {"similar": shown["similar"]}

    def check_label(self, item: Item, label: str) -> None:
        if label not in (NOTABLE, NOT_NOTABLE) and not (label.startswith(KNOWN_AS) and label != KNOWN_AS):
            raise RefusalError(f"The label must be {NOTABLE}, {NOT_NOTABLE}, or {KNOWN_AS} followed by a title.")

    def label_text(self, label: str, tree: Tree) -> str:
        if label.startswith(KNOWN_AS):
            return _("Known as “%s”") % label.removeprefix(KNOWN_AS)
        return _("Notable") if label == NOTABLE else _("Not notable")

    def choices(self, item: Item, tree: Tree) -> Sequence[tuple[str, Any]]:
        known = [KNOWN_AS + entry["title"] for entry in (item.shown or {}).get("similar", [])]
        return [(label, self.label_text(label, tree)) for label in (NOTABLE, NOT_NOTABLE, *known)]
