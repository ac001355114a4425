"""Recovery that does not depend on the broker, which may lose a message or never deliver it again."""

import logging
import sqlite3
import time
from contextlib import closing, suppress
from datetime import timedelta
from itertools import count

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from annotation.jobs.kinds import ROUTINE, SCHEDULER, queue_of
from annotation.jobs.models import UNFINISHED, Job, JobState, Worker
from annotation.jobs.presence import announce, live_queues, silence_limit
from annotation.projects.sessions import SessionStore

logger = logging.getLogger(__name__)

# A job that kills its worker every time, as when memory runs out, must not do so for ever.
MAX_ATTEMPTS = 3
UPLOADS = "uploads"
_SWEEP_SECONDS = 1
_TIDY_EVERY = 60


def recover_stalled() -> None:
    silent = Job.objects.filter(heartbeat_at__lt=silence_limit())
    stalled = silent.filter(Q(state=JobState.RUNNING) | Q(state=JobState.QUEUED, foreground=True))
    if stalled.exists():
        stalled.filter(Q(foreground=True) | Q(attempts__gte=MAX_ATTEMPTS)).update(
            state=JobState.FAILED,
            error="The process that ran this job stopped before it was done.",
            error_code="killed",
            finished_at=timezone.now(),
        )
        stalled.update(state=JobState.QUEUED, sent_at=None)


def send_waiting() -> None:
    """Send what was never sent, and what was sent long ago: a second delivery finds the job taken."""
    from annotation.jobs.broker import send  # Commands start faster without Celery.

    served = live_queues()
    waiting = Job.objects.filter(state=JobState.QUEUED, foreground=False, parent=None).defer("params")
    for job in waiting.filter(Q(sent_at=None) | Q(sent_at__lt=silence_limit())).order_by("pk"):
        if queue_of(job.kind) in served and not send(job):
            return


def tidy() -> None:
    Job.objects.filter(kind__in=ROUTINE, finished_at__lt=timezone.now() - timedelta(days=1)).delete()
    Job.objects.filter(parent__finished_at__isnull=False).delete()
    Worker.objects.filter(seen_at__lt=silence_limit()).delete()
    SessionStore.clear_expired()
    # Kombu's SQL transport only hides the messages that it has delivered.
    if settings.BROKER_FILE.exists():
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(settings.BROKER_FILE)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
    with suppress(FileNotFoundError):  # Nothing has been uploaded yet.
        needed = set(Job.objects.filter(state__in=UNFINISHED).values_list("params__upload", flat=True))
        # The age spares a file whose job is still being created.
        old = timezone.now() - timedelta(hours=1)
        for path in (f"{UPLOADS}/{name}" for name in default_storage.listdir(UPLOADS)[1]):
            if path not in needed and default_storage.get_modified_time(path) < old:
                default_storage.delete(path)


def run_scheduler() -> None:
    """Run Celery beat in a thread, and sweep for ever."""
    from annotation.jobs.broker import is_reachable, start_beat

    start_beat()
    announce([SCHEDULER], is_reachable)
    for turn in count():
        try:
            recover_stalled()
            send_waiting()
            if turn % _TIDY_EVERY == 0:
                tidy()
        except Exception as error:  # Recovery depends on this loop, whatever the database or the storage raises.
            logger.warning("The sweep failed and will be tried again: %s", error)
            connection.close()
        time.sleep(_SWEEP_SECONDS)
