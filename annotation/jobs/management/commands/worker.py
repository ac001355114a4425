from argparse import ArgumentParser
from typing import Any

from celery.signals import worker_ready
from django.db import close_old_connections
from kombu.transport.sqlalchemy import Transport as SqlTransport

from annotation.commands import FirstdayCommand
from annotation.jobs.broker import TASK_NAME, celery
from annotation.jobs.kinds import QUEUES
from annotation.jobs.presence import announce
from annotation.jobs.running import run_job


@celery.task(name=TASK_NAME)
def run_job_task(job_id: int) -> None:
    close_old_connections()
    run_job(job_id)


class Command(FirstdayCommand):
    help = "Run one Celery worker, which does one job at a time."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, action="append", help="default: both")

    def handle(self, *args: Any, queue: list[str] | None, **options: Any) -> None:
        queues = queue or list(QUEUES)
        worker_ready.connect(lambda **signal: announce(queues), weak=False)
        # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
        SqlTransport.polling_interval = 0.2
        # The solo pool never forks, which torch and CUDA do not survive.
        alone = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        celery.start(["--quiet", "worker", *alone, f"--queues={','.join(queues)}", f"--hostname={queues[0]}@%h"])
