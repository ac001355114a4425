"""Putting each queue in its strategy's order. It reads stored predictions alone, so a broken model cannot stop it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from annotation.corpus.bulk import batches
from annotation.corpus.models import Post
from annotation.jobs.running import Run
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.labels import verdicts_on
from annotation.labeling.models import Campaign, CampaignState, Item, KindName, Purpose, Strategy
from annotation.labeling.queue import rewind
from annotation.learning.versions import active_version
from modeling.data import Progress
from modeling.sampling.strategies import Candidate, order

_PLACES_PER_TRANSACTION = 500
_PREDICTED = ("version", "emerging_score", "post_scores", "types", "first_days")


def _movable(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(picked=True, shown__isnull=True, open=True, purpose=Purpose.REGULAR)


def _guesses(kind: str, post: int | None, prediction: dict[str, Any]) -> list[tuple[str, float]]:
    if kind == KindName.TYPE:
        return [(entry["type"], entry["p"]) for entry in prediction["types"] or ()]
    if kind == KindName.FIRST_DAY:
        return [(entry["day"], entry["p"]) for entry in prediction["first_days"] or ()]
    # No model judges notability, so there the emerging score stands in.
    score = (prediction["post_scores"] or {}).get(str(post)) if post else prediction["emerging_score"]
    return [] if score is None else sorted([(EMERGING, score), (NOT_EMERGING, 1 - score)], key=lambda pair: -pair[1])


def _ranked_items(campaign: Campaign) -> list[int]:
    columns = ["pk", "entity", "entity__name", "post", *(f"entity__prediction__{field}" for field in _PREDICTED)]
    rows = [
        (item, entity, name, post, dict(zip(_PREDICTED, values, strict=True)))
        for item, entity, name, post, *values in _movable(campaign).order_by("pk").values_list(*columns)
    ]
    # An entity's first post tells its story, and is the same whatever the model.
    told = [post or min(map(int, prediction["post_scores"] or [0])) for *_, post, prediction in rows]
    posts = Post.objects.values_list("pk", "text")
    texts = {key: text for some in batches(set(told), 900) for key, text in posts.filter(pk__in=some)}
    verdicts = {entity: own.get(campaign.kind) for entity, own in verdicts_on(campaign.project).items()}
    serving = active_version(campaign.project)
    candidates = [
        Candidate(
            # What people have settled elsewhere, as in bulk review, can wait.
            guesses=[] if verdicts.get(entity) else _guesses(campaign.kind, post, prediction),
            emerging=(prediction["post_scores"] or {}).get(str(post), prediction["emerging_score"] or 0),
            texts=[name, texts[key]] if key else [name],
            outdated=prediction["version"] != (serving and serving.pk),
        )
        for (_, entity, name, post, prediction), key in zip(rows, told, strict=True)
    ]
    known = Counter(filter(None, verdicts.values()))
    return [rows[index][0] for index in order(campaign.strategy, candidates, known, campaign.seed)]


def _bring_forward(campaign: Campaign, items: Sequence[int], after: int) -> int:
    """Give `items` the first movable places past `after`, and their holders the places left. Return the last taken."""
    # Read under the lock: an item that was served since the ranking stays where it is.
    movable = _movable(campaign).filter(position__gt=after).values_list("pk", "position")
    chosen = dict(movable.filter(pk__in=items))
    if not chosen or campaign.state == CampaignState.CLOSED:
        return after
    before = dict(movable.order_by("position")[: len(chosen)]) | chosen
    arranged = [item for item in items if item in chosen] + [item for item in before if item not in chosen]
    places = sorted(before.values())
    moves = [(place, item) for place, item in zip(places, arranged, strict=True) if place != before[item]]
    with connection.cursor() as cursor:  # bulk_update would hold the lock many times longer.
        cursor.executemany(f"UPDATE {Item._meta.db_table} SET position = %s WHERE id = %s", moves)
    rewind(campaign, places[0])
    return places[len(chosen) - 1]


def reorder_campaign(campaign: Campaign, progress: Progress) -> int:
    """The head of the queue changes first. Return the number of items ranked."""
    ranked, place = _ranked_items(campaign), -1
    for number, some in enumerate(batches(ranked, _PLACES_PER_TRANSACTION)):
        progress(number * _PLACES_PER_TRANSACTION / len(ranked))
        with campaign.turn():
            place = _bring_forward(campaign, some, place)
    return len(ranked)


def reorder(run: Run) -> dict[str, Any]:
    campaigns = list(run.project.campaigns.exclude(state=CampaignState.CLOSED).exclude(strategy=Strategy.RANDOM))
    stages = (run.stage(number / len(campaigns), (number + 1) / len(campaigns)) for number in range(len(campaigns)))
    return {"items": sum(map(reorder_campaign, campaigns, stages))}
