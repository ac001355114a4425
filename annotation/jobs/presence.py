"""Knowing whether workers are running, without asking the broker."""

import threading
import time
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest
from django.utils import timezone

from annotation.jobs.kinds import QUEUES
from annotation.jobs.models import WorkerSeen


def silence_limit() -> datetime:
    return timezone.now() - timedelta(seconds=settings.STALL_SECONDS)


def live_queues() -> set[str]:
    return set(WorkerSeen.objects.filter(seen_at__gt=silence_limit()).values_list("queue", flat=True))


def workers_are_up() -> bool:
    return live_queues() >= set(QUEUES)


def worker_context(request: HttpRequest) -> dict[str, Any]:
    return {"workers_are_up": workers_are_up}


def announce(queues: Collection[str]) -> None:
    """Keep reporting, for as long as this process lives, that it serves `queues`."""

    def report() -> None:
        while True:
            try:
                WorkerSeen.objects.bulk_create(
                    [WorkerSeen(queue=queue, seen_at=timezone.now()) for queue in queues],
                    update_conflicts=True,
                    unique_fields=["queue"],
                    update_fields=["seen_at"],
                )
            except DatabaseError:
                connection.close()  # The next report reconnects.
            time.sleep(settings.STALL_SECONDS / 6)

    threading.Thread(target=report, daemon=True).start()
