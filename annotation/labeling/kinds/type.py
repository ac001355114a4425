from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotation.corpus.models import Entity
from annotation.corpus.tree import Tree, tree_of
from annotation.errors import RefusalError
from annotation.labeling.kinds.base import Kind, Suggestions
from annotation.labeling.models import Item, KindName
from annotation.learning.models import Prediction

NO_TYPE = "no_type"
_SUGGESTED = 5


class Type(Kind):
    """Which type of the tree is the entity?"""

    name = KindName.TYPE

    def known_label(self, entity: Entity) -> str:
        return entity.type

    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        tree = tree_of(item.campaign.project)
        current = [entry for entry in prediction.types if tree.get(entry["type"])]
        return [{"label": entry["type"], "p": entry["p"]} for entry in current[:_SUGGESTED]]

    def rank(self, prediction: Prediction) -> dict[str, float]:
        """The posts that support the best type come first."""
        support = prediction.support
        return prediction.post_scores | {str(key): 1 + len(support) - place for place, key in enumerate(support)}

    def check_label(self, item: Item, label: str) -> None:
        suggested = [entry["label"] for entry in (item.shown or {}).get("suggestions", [])]
        if label not in (NO_TYPE, *suggested) and not tree_of(item.campaign.project).get(label):
            raise RefusalError(_("The project has no type called “%s”.") % label)

    def label_text(self, label: str, tree: Tree) -> str:
        return _("No type fits") if label == NO_TYPE else tree.label(label)

    def choices(self, item: Item, tree: Tree) -> Sequence[tuple[str, Any]]:
        return [(NO_TYPE, self.label_text(NO_TYPE, tree)), *tree.choices()]
