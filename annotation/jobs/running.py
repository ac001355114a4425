"""Claiming a job and running it, in a worker or in a command."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django.db import DatabaseError, IntegrityError, InterfaceError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.errors import RefusalError
from annotation.jobs.kinds import HANDLERS
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.presence import process_name
from annotation.jobs.queueing import add_job, enqueue
from modeling.data import ModelUnavailableError, Progress, no_progress

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 1


class JobStoppedError(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """One attempt at a job, as its handler sees it. A handler may run twice, so it must be safe to repeat."""

    def __init__(self, job: Job, watcher: Progress) -> None:
        self.job, self.project, self.user, self.params = job, job.project, job.user, job.params
        self._watcher = watcher
        self._share, self._started = 0.0, time.monotonic()
        self._stopped = False
        self._ended = threading.Event()

    def check(self) -> None:
        if self._stopped:
            raise JobStoppedError

    def progress(self, share: float) -> None:
        self.check()
        self._share = share
        self._watcher(share)

    def stage(self, start: float, end: float) -> Progress:
        """Report a step's own 0 to 1 as the part from `start` to `end` of the job."""
        return lambda share: self.progress(start + share * (end - start))

    def follow_with(self, kind: JobKind) -> None:
        (add_job if self.job.foreground else enqueue)(self.project, kind, self.user)

    def confirm(self) -> None:
        """Inside a transaction: make sure that this run still owns the job, and keep it so until the commit."""
        if not self._row().update(heartbeat_at=timezone.now()):
            raise JobStoppedError

    def execute(self) -> None:
        heart = threading.Thread(target=self._beat, daemon=True)
        heart.start()
        try:
            # Importing torch on a busy machine can take longer than a job may be silent.
            handler: Callable[[Run], dict[str, Any]] = import_string(HANDLERS[self.job.kind][1])
            self._finish(JobState.DONE, result=handler(self), progress=1)
        except JobStoppedError:
            pass
        except KeyboardInterrupt:
            if self.job.foreground:
                self._finish(JobState.CANCELLED)
            raise
        except RefusalError as refusal:
            self._finish(JobState.FAILED, error=str(refusal), error_code=refusal.code)
        except ModelUnavailableError as error:
            self._finish(JobState.FAILED, error=str(error), error_code="model_unavailable")
        except Exception as error:
            logger.exception("Job %s failed", self.job.pk)
            self._finish(JobState.FAILED, error=f"{type(error).__name__}: {error}", error_code="crashed")
        finally:
            self._ended.set()
            heart.join()

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, state=JobState.RUNNING, attempts=self.job.attempts)

    def _finish(self, state: JobState, **fields: Any) -> None:
        """If the database is out of reach, this raises too. The job then stalls, and is run again."""
        with transaction.atomic():
            if self._row().update(state=state, finished_at=timezone.now(), **fields):
                self.job.parts.all().delete()
        seconds = round(time.monotonic() - self._started, 3)
        facts = {"job": self.job.pk, "kind": self.job.kind, "project": self.project.slug, "seconds": seconds}
        logger.info("Job %s: %s", self.job, state, extra=facts | {"state": state, "error": fields.get("error")})

    def _beat(self) -> None:
        while not self._ended.wait(_HEARTBEAT_SECONDS):
            try:
                self._stopped = not self._row().update(heartbeat_at=timezone.now(), progress=self._share)
            except (DatabaseError, InterfaceError):
                connection.close()  # The next beat reconnects.
        connection.close()


def run_job(job_id: int, watcher: Progress = no_progress) -> bool:
    """Run the job unless it is taken, finished, or behind another of its kind. Tell whether it ran."""
    now = timezone.now()
    try:
        with transaction.atomic():
            claimed = Job.objects.filter(pk=job_id, state=JobState.QUEUED).update(
                state=JobState.RUNNING,
                attempts=F("attempts") + 1,
                worker=process_name(),
                progress=0,
                started_at=now,
                heartbeat_at=now,
            )
    except IntegrityError:
        Job.objects.filter(pk=job_id).update(sent_at=None)  # The sweeper offers it again.
        return False
    if claimed:
        Run(Job.objects.select_related("project", "user").get(pk=job_id), watcher).execute()
    return bool(claimed)
