"""Typing a name from posts that come with the request. Nothing is added to the project."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

from annotation.corpus.tree import tree_of
from annotation.jobs.running import Run
from annotation.learning.proposals import best_type, ranked_types
from annotation.learning.systems import system_for
from annotation.learning.versions import active_version
from modeling.data import Bag, Post


def predict(run: Run) -> dict[str, Any]:
    def time_of(post: dict[str, Any]) -> datetime:
        return (
            datetime.fromisoformat(post["created_at"]).astimezone(UTC) if "created_at" in post else run.job.created_at
        )

    given = [Post(post["text"], time_of(post), post["author"], tuple(post["urls"])) for post in run.params["posts"]]
    order = sorted(range(len(given)), key=lambda index: given[index].time)
    daily = Counter(post.time.date() for post in given)
    bag = Bag(run.params["name"], tuple(given[index] for index in order), cutoff=max(daily, default=None), daily=daily)
    version, tree = active_version(run.project), tree_of(run.project)
    (reading,) = system_for(run.project, version).read([bag], tree.types)
    return {
        "types": ranked_types(reading.typing),
        "best_type": best_type(reading.typing, tree),
        "support": [order[index] for index in reading.typing.support],
        "emerging_score": reading.emerging_score,
        "post_scores": [score for _, score in sorted(zip(order, reading.post_scores, strict=True))],
        "model_version": version.number if version else 0,
    }
