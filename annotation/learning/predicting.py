"""Making and storing some entities' predictions. An entity whose inputs are unchanged is not read again."""

import hashlib
from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db import transaction

from annotation.corpus.models import Entity
from annotation.corpus.tree import tree_of
from annotation.jobs.running import Run
from annotation.labeling.labels import cutoff_of, prediction_of, settled_first_day, verdicts_on
from annotation.labeling.models import Item
from annotation.learning.inputs import bag_of, daily_counts, homograph_of, timeline_keys, up_to
from annotation.learning.models import PastPrediction, Prediction
from annotation.learning.proposals import best_type, ranked_types
from annotation.learning.systems import system_for
from annotation.learning.versions import active_version
from annotation.projects.models import Project
from modeling.system import REVISION

_SENSE_EXAMPLES, _CHALLENGERS = 10, 5
_STORED = [field.name for field in Prediction._meta.fields if not field.primary_key]


def _fingerprint(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


class Batch:
    def __init__(self, project: Project, keys: Sequence[int]) -> None:
        self.project, self.version, self.tree = project, active_version(project), tree_of(project)
        self.model = _fingerprint(REVISION, project.language, self.version and self.version.pk, self.tree.types)
        # By key alone: with more conditions, SQLite walks through all the project's entities for every batch.
        found = Entity.objects.select_related("prediction").in_bulk(keys)
        self.entities = [one for key in keys if (one := found.get(key)) and one.indexed and not one.merged_into_id]
        self.daily = daily_counts(self.entities)
        self.verdicts = verdicts_on(project, [entity.pk for entity in self.entities if entity.homograph])

    def _settled_day(self, entity: Entity) -> date | None:
        return settled_first_day(entity, self.verdicts.get(entity.pk, {}))

    def _timeline_fingerprint(self, entity: Entity) -> str | None:
        if not (entity.homograph and entity.post_count):
            return None
        sense = entity.type, entity.description, self._settled_day(entity)
        return _fingerprint(self.model, entity.names, sense, entity.post_count)

    def _inputs(self, entity: Entity, first_days: list[dict[str, Any]]) -> tuple[date | None, str]:
        """The cut-off, and a fingerprint of all that the prediction depends on."""
        cutoff = cutoff_of(entity, self.verdicts.get(entity.pk, {}), first_days)
        days = up_to(self.daily[entity.pk], cutoff)
        return cutoff, _fingerprint(self.model, entity.names, self._timeline_fingerprint(entity), cutoff, days)

    def outdated(self) -> list[Entity]:
        """Telling which they are takes no model."""
        return [
            entity
            for entity in self.entities
            if (old := prediction_of(entity)) is None or old.fingerprint != self._inputs(entity, old.first_days)[1]
        ]

    def _read_timeline(self, entity: Entity) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        """A homograph's likeliest first days, and its posts sorted by sense."""
        fingerprint, old = self._timeline_fingerprint(entity), prediction_of(entity)
        if fingerprint is None:
            return [], {}
        if old and old.timeline.get("fingerprint") == fingerprint:
            return old.first_days, old.timeline
        keys = timeline_keys(entity)
        homograph, ranker = homograph_of(entity, keys, self.tree), system_for(self.project, self.version).ranker
        (days,) = ranker.rank([homograph])
        scores = ranker.sense_scores(homograph, self._settled_day(entity) or days[0][0])
        by_sense = sorted(zip(scores, keys, strict=True))
        timeline = {
            "fingerprint": fingerprint,
            "challengers": [keys[index] for index in ranker.challengers(homograph, days[0][0], _CHALLENGERS)],
            "new_sense": [key for score, key in by_sense[::-1][:_SENSE_EXAMPLES] if score > 0.5],
            "old_sense": [key for score, key in by_sense[:_SENSE_EXAMPLES] if score < 0.5],
        }
        return [{"day": day.isoformat(), "p": round(probability, 5)} for day, probability in days], timeline

    def update(self) -> int:
        """Return the number of new predictions."""
        predictions, bags = [], []
        for entity in self.outdated():
            first_days, timeline = self._read_timeline(entity)
            cutoff, fingerprint = self._inputs(entity, first_days)
            fields = {"first_days": first_days, "timeline": timeline, "cutoff": cutoff, "fingerprint": fingerprint}
            predictions.append(Prediction(entity=entity, version=self.version, **fields))
            bags.append(bag_of(entity, cutoff, self.daily[entity.pk]))
        if not predictions:
            return 0
        readings = system_for(self.project, self.version).read([keyed.bag for keyed in bags], self.tree.types)
        for prediction, keyed, reading in zip(predictions, bags, readings, strict=True):
            scores = zip(keyed.keys, reading.post_scores, strict=True)
            prediction.post_scores = {str(key): round(score, 4) for key, score in scores}
            prediction.emerging_score = round(reading.emerging_score, 6)
            prediction.types, prediction.best_type = ranked_types(reading.typing), best_type(reading.typing, self.tree)
            prediction.support = [keyed.keys[index] for index in reading.typing.support]
        self._store(predictions)
        return len(predictions)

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


def analyze_part(run: Run) -> dict[str, Any]:
    return {"predicted": Batch(run.project, run.params["entities"]).update()}
