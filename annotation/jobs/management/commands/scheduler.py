from typing import Any

from annotation.commands import FirstdayCommand
from annotation.jobs.sweeping import keep_sweeping


class Command(FirstdayCommand):
    help = "Send waiting jobs to the workers, and take stalled jobs back. `up` does this itself."

    def handle(self, *args: Any, **options: Any) -> None:
        keep_sweeping()
