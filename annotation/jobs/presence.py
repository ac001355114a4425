"""Knowing which workers are running, without asking the broker."""

import os
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from annotation.jobs.kinds import QUEUES
from annotation.jobs.models import Worker


def process_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def silence_limit() -> datetime:
    return timezone.now() - timedelta(seconds=settings.STALL_SECONDS)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=silence_limit())


def live_queues() -> Counter[str]:
    """How many workers serve each queue."""
    return Counter(queue for queues in live_workers().values_list("queues", flat=True) for queue in queues)


def workers_are_up() -> bool:
    return live_queues().keys() >= set(QUEUES)


def worker_context(request: HttpRequest) -> dict[str, Any]:
    return {"workers_are_up": workers_are_up}


def announce(queues: Collection[str], reaches_broker: Callable[[], bool]) -> None:
    """Keep reporting that this process serves `queues`, for as long as it lives and can."""
    worker = Worker(name=process_name(), queues=list(queues))

    def report() -> None:
        while True:
            try:
                if reaches_broker():
                    worker.seen_at = timezone.now()
                    renewed = {"unique_fields": ["name"], "update_fields": ["queues", "seen_at"]}
                    Worker.objects.bulk_create([worker], update_conflicts=True, **renewed)  # type: ignore[arg-type]
            except (DatabaseError, InterfaceError):
                connection.close()  # The next report reconnects.
            time.sleep(settings.STALL_SECONDS / 6)

    threading.Thread(target=report, daemon=True).start()
