from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.corpus.models import Entity, Mention
from annotation.corpus.reading import page_of_posts, posts_in_order, present
from annotation.corpus.tree import Tree
from annotation.errors import RefusalError
from annotation.labeling.kinds.base import Kind, Suggestions
from annotation.labeling.models import FrozenMention, Item, KindName
from annotation.learning.models import Prediction

NEVER = "never"
_SUGGESTED = 3


class FirstDay(Kind):
    """On which day does a homograph first appear, in an emerging context, in its new sense?"""

    name = KindName.FIRST_DAY

    def eligible(self, entities: QuerySet[Entity]) -> QuerySet[Entity]:
        return entities.filter(homograph=True, post_count__gt=0)

    def known_label(self, entity: Entity) -> str:
        return entity.first_day.isoformat() if entity.first_day else ""

    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        days = _days_with_posts(item.entity)
        proposed = [entry for entry in prediction.first_days if entry["day"] in days]
        return [{"label": entry["day"], "p": entry["p"]} for entry in proposed[:_SUGGESTED]]

    def freeze(self, item: Item, cutoff: date | None, prediction: Prediction | None) -> dict[str, Any]:
        entity = item.entity
        days = _days_with_posts(entity)
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {FrozenMention._meta.db_table} (item_id, post_id, created_at)"
                f" SELECT %s, post_id, created_at FROM {Mention._meta.db_table} WHERE entity_id = %s",
                [item.pk, entity.pk],
            )
        return {
            "days": sorted(days.items()),
            "sense": {"type": entity.type, "description": entity.description},
            "challengers": prediction.timeline.get("challengers", []) if prediction else [],
        }

    def present(self, item: Item, shown: dict[str, Any]) -> dict[str, Any]:
        opening = shown["suggestions"][0]["label"] if shown["suggestions"] else min(dict(shown["days"]), default=None)
        first_page = page_of_posts(item.timeline.all(), shown["names"], opening and date.fromisoformat(opening))
        challengers = [present(post, shown["names"]) for post in posts_in_order(shown["challengers"])]
        return {
            "days": shown["days"],
            "sense": shown["sense"],
            "day": opening,
            "challengers": challengers,
            **first_page,
        }

    def check_label(self, item: Item, label: str) -> None:
        days = dict(item.shown["days"]) if item.shown else _days_with_posts(item.entity)
        if label != NEVER and label not in days:
            raise RefusalError(f"The label must be {NEVER}, or a day on which the name has posts, as YYYY-MM-DD.")

    def majority(self, votes: Counter[str], overlap: int) -> str:
        """Among so many days, one that two people chose is enough, unless another has as many."""
        (label, count), *others = votes.most_common(2)
        leads = votes.total() >= overlap and count >= 2 and all(count > rival for _label, rival in others)
        return label if leads else super().majority(votes, overlap)

    def label_text(self, label: str, tree: Tree) -> str:
        return _("Never") if label == NEVER else label

    def choices(self, item: Item, tree: Tree) -> Sequence[tuple[str, Any]]:
        return [(NEVER, _("Never")), *((day, day) for day, _posts in (item.shown or {}).get("days", []))]


def _days_with_posts(entity: Entity) -> dict[str, int]:
    return {day.isoformat(): posts for day, posts in entity.days.values_list("day", "posts")}
