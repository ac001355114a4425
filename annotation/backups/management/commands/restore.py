from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.backups.archive import summary
from annotation.backups.restoring import restore
from annotation.commands import FirstdayCommand
from annotation.progress_bar import progress_bar


class Command(FirstdayCommand):
    help = "Load a backup into this instance, on either database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard the projects and accounts that are here")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        with progress_bar("Restore") as progress:
            manifest = restore(file, progress, replace=replace)
        self.stdout.write(f"Restored from {file} ({summary(manifest)})")
