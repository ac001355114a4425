from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotation.jobs.models import UNFINISHED, Job, JobKind, JobState
from annotation.projects.models import Project, User


def add_job(project: Project, kind: JobKind, user: User | None = None, **params: Any) -> Job:
    """Store a job for the sweeper to send. An equal job that has not started yet serves instead."""
    with transaction.atomic():
        # The lock keeps a worker from starting that job before the caller's changes are committed.
        waiting = project.jobs.select_for_update().filter(kind=kind, state=JobState.QUEUED, foreground=False)
        equal = next((job for job in waiting if job.params == params), None)
        return equal or Job.objects.create(project=project, user=user, kind=kind, params=params)


def enqueue(project: Project, kind: JobKind, user: User | None = None, **params: Any) -> Job:
    """Store a job, and send it as soon as it is committed."""
    from annotation.jobs.broker import send  # Commands start faster without Celery.

    job = add_job(project, kind, user, **params)
    if job.sent_at is None:
        transaction.on_commit(lambda: send(job))
    return job


def cancel(job: Job) -> None:
    """A running job notices at its next heartbeat and stops at its next progress report."""
    Job.objects.filter(Q(pk=job.pk) | Q(parent=job), state__in=UNFINISHED).update(
        state=JobState.CANCELLED, finished_at=timezone.now()
    )
    job.refresh_from_db()
