from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.backups.archive import summary
from annotation.backups.making import back_up
from annotation.commands import FirstdayCommand
from annotation.progress_bar import progress_bar


class Command(FirstdayCommand):
    help = "Write the whole instance, trained models included, to one file. Firstday may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def needs_database(self, options: dict[str, Any]) -> bool:
        # The backup that is made before an upgrade must not be what upgrades the database.
        return not MigrationRecorder(connection).has_table()

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with progress_bar("Back up") as progress:
            manifest = back_up(file, progress)
        self.stdout.write(f"Backed up to {file} ({summary(manifest)})")
