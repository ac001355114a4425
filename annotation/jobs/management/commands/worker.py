import os
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.db import close_old_connections
from django.utils.module_loading import import_string
from kombu.transport.sqlalchemy import Transport as SqlTransport

from annotation.commands import FirstdayCommand
from annotation.jobs.broker import TASK_NAME, TICK_NAME, celery, is_reachable
from annotation.jobs.kinds import LONG, QUEUES, TICKS
from annotation.jobs.presence import announce
from annotation.jobs.running import run_job


@celery.task(name=TASK_NAME)
def run_job_task(job_id: int) -> None:
    close_old_connections()
    run_job(job_id)


@celery.task(name=TICK_NAME)
def tick() -> None:
    close_old_connections()
    for name in TICKS:
        import_string(name)()


class Command(FirstdayCommand):
    help = "Run one Celery worker, which does one job at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, action="append", help="default: all")

    def handle(self, *args: Any, queue: list[str] | None, **options: Any) -> None:
        queues = queue or list(QUEUES)
        # Annotators come first: models run at a lower priority, and their idle threads sleep instead of spinning.
        os.nice(10 if queues == [LONG] else 0)
        os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
        worker_ready.connect(lambda **signal: announce(queues, is_reachable), weak=False)
        # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
        SqlTransport.polling_interval = 0.2
        # Celery warns root about pickled messages. Ours are JSON, and hold only an id.
        warnings.simplefilter("ignore", SecurityWarning)
        # The solo pool never forks, which torch and CUDA do not survive.
        alone = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        celery.start(["--quiet", "worker", *alone, f"--queues={','.join(queues)}", f"--hostname={queues[0]}@%h"])
