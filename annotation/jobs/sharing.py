"""Splitting a job into parts that any number of workers take.

The job's own worker does every part that nobody else has begun, so it never waits for a free worker or the broker.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from annotation.errors import RefusalError
from annotation.jobs.kinds import queue_of
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.presence import live_queues
from annotation.jobs.running import Run, run_job

# One part to work on and one that waits, so that a worker is never idle while this one is busy.
_AHEAD = 2
_POLL_SECONDS = 0.1


def share_out(run: Run, kind: JobKind, parts: Iterable[dict[str, Any]]) -> Iterator[Job]:
    """Yield each part when it is done. `parts`, their parameters, are read only as workers are ready for them."""
    remaining, begun = iter(parts), run.job.parts.order_by("pk")
    begun.all().delete()  # of an attempt that was killed
    while True:
        others = 0 if run.job.foreground else max(0, live_queues()[queue_of(kind)] - 1)
        for params in islice(remaining, max(0, 1 + _AHEAD * others - begun.count())):
            part = run.job.parts.create(project=run.project, kind=kind, params=params)
            if others:
                from annotation.jobs.broker import send  # Commands start faster without Celery.

                send(part)
        if not begun.exists():
            return
        # Other workers take the oldest.
        if free := begun.filter(state=JobState.QUEUED).last():
            run_job(free.pk)
        else:
            time.sleep(_POLL_SECONDS)
        run.check()
        for part in begun.filter(finished_at__isnull=False):
            if part.state != JobState.DONE:
                where = "" if part.worker == run.job.worker else f" (on the worker {part.worker})"
                raise RefusalError((part.error or "A part of the job was cancelled.") + where, part.error_code)
            part.delete()
            yield part
