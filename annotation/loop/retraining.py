"""Starting a training when enough new verdicts have come in."""

from django.db import transaction

from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.labeling.kinds.type import NO_TYPE
from annotation.labeling.labels import items_about
from annotation.labeling.models import KindName, Outcome
from annotation.learning.examples import is_reserved
from annotation.projects.models import Project

# Verdicts are counted every few seconds, so the count stops this far past what a training waits for.
_SURPLUS = 2000


def last_training(project: Project) -> Job | None:
    return project.jobs.filter(kind=JobKind.TRAIN).order_by("pk").last()


def new_verdicts(project: Project) -> int:
    """The verdicts that a model can learn from, since the last training began.

    A training that failed counts too, so the next waits for as many verdicts again instead of failing in a loop.
    """
    items = items_about(project).filter(outcome=Outcome.SETTLED).exclude(campaign__kind=KindName.NOTABILITY)
    if last := last_training(project):
        items = items.filter(settled_at__gt=last.started_at or last.created_at)
    if project.training_end:
        items = items.exclude(entity__prediction__cutoff__gt=project.training_end)
    return (
        items.exclude(verdict=NO_TYPE).filter(~is_reserved()).values("pk")[: project.retrain_after + _SURPLUS].count()
    )


def _is_due(project: Project) -> bool:
    last = last_training(project)
    return (last is None or last.is_finished) and new_verdicts(project) >= project.retrain_after


def enqueue_due() -> None:
    for project in Project.objects.filter(retrain_after__gt=0):
        # Asked first without the lock, which nearly every tick can then spare the annotators.
        if _is_due(project):
            with transaction.atomic():
                project.lock()
                if _is_due(project):
                    enqueue(project, JobKind.TRAIN, automatic=True)
