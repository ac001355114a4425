"""The Celery app, and sending a job's id through it."""

import logging

from celery import Celery
from celery.beat import EmbeddedService
from django.conf import settings
from django.utils import timezone

from annotation.jobs.kinds import NETWORK, queue_of
from annotation.jobs.models import Job

logger = logging.getLogger(__name__)

TASK_NAME = "firstday.run_job"
TICK_NAME = "firstday.tick"
_TICK_SECONDS = 5


def uses_sqlite_broker() -> bool:
    return settings.BROKER_URL.startswith("sqla+")


celery = Celery("firstday")
celery.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_max_retries=None,
    # A page must not wait for a dead broker: the sweeper sends the job later.
    broker_transport_options={"max_retries": 0}
    | ({} if uses_sqlite_broker() else {"socket_connect_timeout": 2, "socket_timeout": 10}),
    beat_schedule={
        "tick": {"task": TICK_NAME, "schedule": _TICK_SECONDS, "options": {"queue": NETWORK, "expires": _TICK_SECONDS}}
    },
    task_publish_retry=False,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)


def start_beat() -> None:
    EmbeddedService(celery, thread=True, scheduler_cls="celery.beat:Scheduler").start()


def is_reachable() -> bool:
    try:
        with celery.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # Each transport fails in its own way.
        return False
    return True


def send(job: Job) -> bool:
    try:
        celery.send_task(TASK_NAME, args=[job.pk], queue=queue_of(job.kind))
    except Exception as error:  # Each transport fails in its own way, and the row is safe whatever happened.
        logger.warning("Job %s waits because the broker cannot be reached: %s", job.pk, error)
        return False
    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    return True
