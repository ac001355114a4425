from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.corpus.models import Entity
from annotation.corpus.tree import Tree
from annotation.errors import RefusalError
from annotation.labeling.kinds.base import Kind, Suggestions
from annotation.labeling.models import Item, KindName
from annotation.learning.models import Prediction

EMERGING, NOT_EMERGING = "emerging", "not_emerging"


class YesOrNo(Kind):
    def check_label(self, item: Item, label: str) -> None:
        if label not in (EMERGING, NOT_EMERGING):
            raise RefusalError(f"The label must be {EMERGING} or {NOT_EMERGING}.")

    def label_text(self, label: str, tree: Tree) -> str:
        return _("Emerging") if label == EMERGING else _("Not emerging")

    def choices(self, item: Item, tree: Tree) -> Sequence[tuple[str, Any]]:
        return [(label, self.label_text(label, tree)) for label in (EMERGING, NOT_EMERGING)]

    @staticmethod
    def leaning(probability: float) -> Suggestions:
        label = EMERGING if probability >= 0.5 else NOT_EMERGING
        return [{"label": label, "p": max(probability, 1 - probability)}]


class Emerging(YesOrNo):
    """Does any post introduce the entity? One marked post makes it emerging."""

    name = KindName.EMERGING

    def known_label(self, entity: Entity) -> str:
        return {True: EMERGING, False: NOT_EMERGING, None: ""}[entity.emerging]

    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        return self.leaning(prediction.emerging_score)

    def check_marks(self, item: Item, label: str, marked: Sequence[int]) -> list[int]:
        if not set(marked) <= set((item.shown or {})["posts"]):
            raise RefusalError("Only posts that the item shows can be marked.")
        if bool(marked) != (label == EMERGING):
            raise RefusalError("An entity is emerging if, and only if, at least one post is marked.")
        return sorted(set(marked))
