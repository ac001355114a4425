"""Bringing predictions up to date. An entity whose inputs are unchanged is not read again."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import F

from annotation.corpus.bulk import batches
from annotation.corpus.models import Entity
from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.discovery.finding import discover
from annotation.jobs.models import JobKind, JobState
from annotation.jobs.running import Run
from annotation.knowledge.linking import link_entities
from annotation.labeling.labels import cutoff_of, prediction_of, settled_first_day, verdicts_on
from annotation.labeling.models import CampaignState, Item, Outcome
from annotation.learning.inputs import bag_of, daily_counts, homograph_of, timeline_keys, up_to
from annotation.learning.models import PastPrediction, Prediction
from annotation.learning.proposals import best_type, ranked_types
from annotation.learning.systems import system_for
from annotation.learning.versions import active_version
from annotation.projects.models import Project
from modeling.data import Progress
from modeling.system import REVISION

# Predictions are stored batch by batch, so that labelling can use the first while the rest are computed.
_BATCH = 32
_SENSE_EXAMPLES, _CHALLENGERS = 10, 5
# How many of a queue's next items a new model reads before the queue is first ordered again.
QUEUE_HEAD = 250
_STORED = [field.name for field in Prediction._meta.fields if not field.primary_key]


def _fingerprint(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


class _Analysis:
    def __init__(self, project: Project) -> None:
        self.project, self.version, self.tree = project, active_version(project), tree_of(project)
        self.verdicts = verdicts_on(project)
        self.model = _fingerprint(REVISION, project.language, self.version and self.version.pk, self.tree.types)

    def read_timeline(self, entity: Entity) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """A homograph's likeliest first days, and its posts sorted by sense."""
        if not (entity.homograph and entity.post_count):
            return [], {}
        settled = settled_first_day(entity, self.verdicts.get(entity.pk, {}))
        sense = entity.type, entity.description, settled
        fingerprint = _fingerprint(self.model, entity.names, sense, entity.post_count)
        old = prediction_of(entity)
        if old and old.timeline.get("fingerprint") == fingerprint:
            return old.first_days, old.timeline
        keys = timeline_keys(entity)
        homograph, ranker = homograph_of(entity, keys, self.tree), system_for(self.project, self.version).ranker
        (days,) = ranker.rank([homograph])
        by_sense = sorted(zip(ranker.sense_scores(homograph, settled or days[0][0]), keys, strict=True))
        timeline = {
            "fingerprint": fingerprint,
            "challengers": [keys[index] for index in ranker.challengers(homograph, days[0][0], _CHALLENGERS)],
            "new_sense": [key for score, key in by_sense[::-1][:_SENSE_EXAMPLES] if score > 0.5],
            "old_sense": [key for score, key in by_sense[:_SENSE_EXAMPLES] if score < 0.5],
        }
        return [{"day": day.isoformat(), "p": round(probability, 5)} for day, probability in days], timeline

    def update(self, entities: Sequence[Entity]) -> int:
        daily = daily_counts(entities)
        stale = []
        for entity in entities:
            first_days, timeline = self.read_timeline(entity)
            cutoff = cutoff_of(entity, self.verdicts.get(entity.pk, {}), first_days)
            fingerprint = _fingerprint(
                self.model, entity.names, timeline.get("fingerprint"), cutoff, up_to(daily[entity.pk], cutoff)
            )
            old = prediction_of(entity)
            if old is None or old.fingerprint != fingerprint:
                fields = {"first_days": first_days, "timeline": timeline, "cutoff": cutoff}
                prediction = Prediction(entity=entity, version=self.version, fingerprint=fingerprint, **fields)
                stale.append((prediction, bag_of(entity, cutoff, daily[entity.pk])))
        if not stale:
            return 0
        readings = system_for(self.project, self.version).read([keyed.bag for _, keyed in stale], self.tree.types)
        for (prediction, keyed), reading in zip(stale, readings, strict=True):
            scores = zip(keyed.keys, reading.post_scores, strict=True)
            prediction.post_scores = {str(key): round(score, 4) for key, score in scores}
            prediction.emerging_score = round(reading.emerging_score, 6)
            prediction.types, prediction.best_type = ranked_types(reading.typing), best_type(reading.typing, self.tree)
            prediction.support = [keyed.keys[index] for index in reading.typing.support]
        self._store([prediction for prediction, _ in stale])
        return len(stale)

    @transaction.atomic
    def _store(self, predictions: list[Prediction]) -> None:
        audited = Item.objects.filter(entity__in=[prediction.pk for prediction in predictions], audit=True)
        replaced = Prediction.objects.filter(entity__in=audited.values("entity")).exclude(version=self.version)
        past = [
            PastPrediction(entity_id=entity, number=number or 0, emerging_score=score, types=types[:1])
            for entity, number, score, types in replaced.values_list("pk", "version__number", "emerging_score", "types")
        ]
        PastPrediction.objects.bulk_create(past, ignore_conflicts=True)
        Prediction.objects.bulk_create(
            predictions, update_conflicts=True, unique_fields=["entity"], update_fields=_STORED
        )


def _queue_heads(project: Project) -> list[int]:
    """The entities that people will be asked about next."""
    return [
        entity
        for campaign in project.campaigns.filter(desk=False).exclude(state=CampaignState.CLOSED)
        for entity in campaign.items.filter(open=True, shown__isnull=True)
        .order_by("position")
        .values_list("entity", flat=True)[:QUEUE_HEAD]
    ]


def _predict(project: Project, keys: list[int], progress: Progress, enough: Callable[[], bool] | None = None) -> int:
    """Update these entities in order, and count the changed. After each change, `enough` may end the work."""
    analysis, updated = _Analysis(project), 0
    for number, some in enumerate(batches(dict.fromkeys(keys), _BATCH)):
        progress(number * _BATCH / len(keys))
        # By key alone: with more conditions, SQLite walks through all the project's entities for every batch.
        entities = Entity.objects.filter(pk__in=some).select_related("prediction")
        changed = analysis.update([entity for entity in entities if entity.indexed and not entity.merged_into_id])
        updated += changed
        if changed and enough and enough():
            break
    return updated


def predict_queue_heads(project: Project, progress: Progress) -> None:
    _predict(project, _queue_heads(project), progress)


def predict_all(project: Project, progress: Progress, enough: Callable[[], bool] | None = None) -> dict[str, Any]:
    """What is needed soonest comes first, and is always done. `enough` can cut short only the renewal of the rest."""
    entities = project.entities.current().filter(indexed=True)
    audited = Item.objects.filter(campaign__project=project, audit=True, outcome=Outcome.SETTLED)
    urgent = [
        *_queue_heads(project),
        *entities.filter(prediction=None).order_by("pk").values_list("pk", flat=True),
        *audited.values_list("entity", flat=True),
    ]
    oldest_first = entities.order_by(F("prediction__version").asc(nulls_first=True), "pk").values_list("pk", flat=True)
    done = set(urgent)
    rest = [key for key in oldest_first if key not in done]
    split = len(done) / max(1, len(done) + len(rest))
    updated = _predict(project, urgent, lambda share: progress(share * split))
    updated += _predict(project, rest, lambda share: progress(split + share * (1 - split)), enough)
    return {"entities": entities.count(), "bursts": entities.exclude(burst_day=None).count(), "predicted": updated}


def analyze(run: Run) -> dict[str, Any]:
    project = run.project

    def makes_way() -> bool:
        """A training that waits for this worker is about to outdate the predictions, so it goes first."""
        waiting = project.jobs.filter(kind=JobKind.TRAIN, state=JobState.QUEUED, foreground=False)
        if run.job.foreground or not waiting.exists():
            return False
        run.follow_with(JobKind.ANALYZE)
        return True

    searching = 0.3 if project.discovering else 0
    found = discover(project, run.stage(0, searching)) if project.discovering else 0
    scan(project, run.stage(searching, searching + 0.05))
    result = predict_all(project, run.stage(searching + 0.05, 0.98), makes_way)
    link_entities(project, run.stage(0.98, 1))
    run.follow_with(JobKind.REORDER)
    return result | {"discovered": found}
