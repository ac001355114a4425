"""Bringing a project's predictions up to date, the most urgent first, in parts that all workers share."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import F

from annotation.corpus.bulk import batches
from annotation.corpus.scanning import scan
from annotation.discovery.finding import discover
from annotation.jobs.models import JobKind, JobState
from annotation.jobs.running import Run
from annotation.jobs.sharing import share_out
from annotation.knowledge.linking import link_entities
from annotation.labeling.models import CampaignState, Item, Outcome
from annotation.learning.predicting import Batch
from annotation.projects.models import Project
from modeling.data import Progress

# Each part is stored by itself, so that labelling can use the first while the rest are computed.
PART = 32
_CHECKED_AT_ONCE = 256
# How many of a queue's next items a new model reads before the queue is first ordered again.
QUEUE_HEAD = 250


def _queue_heads(project: Project) -> list[int]:
    """The entities that people will be asked about next."""
    return [
        entity
        for campaign in project.campaigns.filter(desk=False).exclude(state=CampaignState.CLOSED)
        for entity in campaign.items.filter(open=True, shown__isnull=True)
        .order_by("position")
        .values_list("entity", flat=True)[:QUEUE_HEAD]
    ]


def _predict(run: Run, keys: list[int], progress: Progress, enough: Callable[[], bool] = lambda: False) -> Counter[str]:
    """Update these entities in order, and count the changed by worker. After each part, `enough` may end the work."""
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}

    def outdated() -> Iterator[int]:
        for some in batches(places, _CHECKED_AT_ONCE):
            progress(places[some[0]] / len(places))
            for entity in Batch(run.project, some).outdated():
                progress(places[entity.pk] / len(places))
                yield entity.pk

    def parts() -> Iterator[dict[str, Any]]:
        for some in batches(outdated(), PART):
            yield {"entities": some}
            if enough():
                return

    predicted: Counter[str] = Counter()
    for part in share_out(run, JobKind.ANALYZE_PART, parts()):
        predicted[part.worker] += part.result["predicted"]
    return predicted


def predict_queue_heads(run: Run, progress: Progress) -> None:
    _predict(run, _queue_heads(run.project), progress)


def predict_all(run: Run, progress: Progress, enough: Callable[[], bool] = lambda: False) -> dict[str, Any]:
    """What is needed soonest comes first, and is always done. `enough` can cut short only the renewal of the rest."""
    project = run.project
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
    by_worker = _predict(run, urgent, lambda share: progress(share * split))
    by_worker += _predict(run, rest, lambda share: progress(split + share * (1 - split)), enough)
    counts = {"entities": entities.count(), "bursts": entities.exclude(burst_day=None).count()}
    return counts | {"predicted": by_worker.total(), "by_worker": by_worker}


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
    result = predict_all(run, run.stage(searching + 0.05, 0.98), makes_way)
    link_entities(project, run.stage(0.98, 1))
    run.follow_with(JobKind.REORDER)
    return result | {"discovered": found}
