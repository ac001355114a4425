import socket
from typing import Any

from django.db import connection

from annotation.commands import FirstdayCommand
from annotation.errors import RefusalError
from annotation.jobs.models import Worker
from annotation.jobs.presence import live_workers


class Command(FirstdayCommand):
    help = "List this host's working workers and schedulers, and fail if there is none."

    def needs_database(self, options: dict[str, Any]) -> bool:
        return False  # A health check must not be what migrates.

    def handle(self, *args: Any, **options: Any) -> None:
        is_set_up = Worker._meta.db_table in connection.introspection.table_names()
        own = live_workers().filter(name__startswith=f"{socket.gethostname()}:").order_by("name") if is_set_up else []
        if not own:
            raise RefusalError("No worker or scheduler on this host reaches both the database and the broker.")
        for worker in own:
            self.stdout.write(f"{worker.name} {','.join(worker.queues)}")
