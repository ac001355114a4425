from typing import Any

from annotation.commands import FirstdayCommand
from annotation.jobs.sweeping import run_scheduler


class Command(FirstdayCommand):
    help = "Run Celery beat, send waiting jobs and take stalled ones back. `up` does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        run_scheduler()
