import random
from collections.abc import Sequence
from datetime import date
from typing import Any

from annotation.corpus.models import Entity
from annotation.corpus.reading import bag_keys, fold_reposts, posts_in_order
from annotation.labeling.kinds.base import Suggestions
from annotation.labeling.kinds.emerging import YesOrNo
from annotation.labeling.models import Campaign, Item, KindName
from annotation.learning.models import Prediction


class SinglePost(YesOrNo):
    """Is this one post an emerging context? Asked of a seeded random sample of each entity's posts."""

    name = KindName.POST

    def subjects(self, campaign: Campaign, entity: Entity, cutoff: date | None) -> Sequence[int | None]:
        distinct = [group[0].pk for group in fold_reposts(posts_in_order(bag_keys(entity, cutoff)))]
        chance = random.Random(f"{campaign.seed} {entity.key}")
        return chance.sample(distinct, min(campaign.posts_per_entity, len(distinct)))

    def suggest(self, item: Item, prediction: Prediction) -> Suggestions:
        score = prediction.post_scores.get(str(item.post_id))
        return [] if score is None else self.leaning(score)

    def freeze(self, item: Item, cutoff: date | None, prediction: Prediction | None) -> dict[str, Any]:
        return {"cutoff": None, "posts": [item.post_id], "copies": [1]}
