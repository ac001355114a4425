from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db.models import F, Q, QuerySet

from annotation.corpus.models import Entity
from annotation.corpus.reading import bag_keys, fold_reposts, posts_in_order, present
from annotation.corpus.tree import Tree
from annotation.labeling.models import Campaign, Item, KindName
from annotation.learning.models import Prediction

Suggestions = list[dict[str, Any]]


class Kind(ABC):
    """By default a question is about one entity and shows its posts up to the cut-off."""

    name: KindName
    has_second_round = False

    def eligible(self, entities: QuerySet[Entity]) -> QuerySet[Entity]:
        return entities.filter(Q(as_of=None) | Q(as_of__gte=F("first_seen")), post_count__gt=0)

    def subjects(self, campaign: Campaign, entity: Entity, cutoff: date | None) -> Sequence[int | None]:
        """One entry for each item about the entity: the key of the post that it asks about, if any."""
        return [None]

    def known_label(self, entity: Entity) -> str:
        """The entity's curated answer to this question."""
        return ""

    @abstractmethod
    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        """`[{"label", "p"}]`, best first."""

    def rank(self, prediction: Prediction) -> dict[str, float]:
        return prediction.post_scores

    def freeze(self, item: Item, cutoff: date | None, prediction: Prediction | None) -> dict[str, Any]:
        """Fix what the item shows. Without a prediction its posts stay in date order."""
        groups = fold_reposts(posts_in_order(bag_keys(item.entity, cutoff)))
        if prediction:
            scores = self.rank(prediction)
            groups.sort(key=lambda group: -max(scores.get(str(post.pk), 0) for post in group))
        return {
            "cutoff": cutoff and cutoff.isoformat(),
            "posts": [group[0].pk for group in groups],
            "copies": [len(group) for group in groups],
        }

    def present(self, item: Item, shown: dict[str, Any]) -> dict[str, Any]:
        posts = zip(posts_in_order(shown["posts"]), shown["copies"], strict=True)
        return {"cutoff": shown["cutoff"], "posts": [present(post, shown["names"], copies) for post, copies in posts]}

    @abstractmethod
    def check_label(self, item: Item, label: str) -> None:
        """Refuse a label that does not answer this item."""

    def check_marks(self, item: Item, label: str, marked: Sequence[int]) -> list[int]:
        """The marks to store with an answer."""
        return []

    def majority(self, votes: Counter[str], overlap: int) -> str:
        """The verdict, as soon as no missing answer can change it."""
        label, count = votes.most_common(1)[0]
        return label if count * 2 > overlap else ""

    @abstractmethod
    def label_text(self, label: str, tree: Tree) -> str:
        """The label in the language of the interface."""

    @abstractmethod
    def choices(self, item: Item, tree: Tree) -> Sequence[tuple[str, Any]]:
        """Every label that the item can have, for a form."""
