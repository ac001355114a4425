"""Writing a backup of one moment, while people and workers go on writing."""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, cast
from zipfile import ZipFile

import orjson
import pyzstd
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from annotation.backups import tables
from annotation.backups.archive import FORMAT, MANIFEST, file_member, table_member
from annotation.errors import RefusalError
from annotation.jobs.models import UNFINISHED, Job
from annotation.learning.models import ModelVersion
from annotation.statements import execute
from modeling.data import Progress

logger = logging.getLogger(__name__)

# Logins, failed logins and running workers belong to the servers, not to the data.
_TRANSIENT = ("django_session", "axes_", "jobs_worker")


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that only reads. Django's own would take SQLite's write lock."""
    execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if connection.vendor == "postgresql" else "BEGIN")
    try:
        yield
    finally:
        connection.close()


def back_up(path: Path, progress: Progress) -> dict[str, Any]:
    """Return the manifest. The file appears whole or not at all, and only its owner can read it."""
    if path.exists() and not path.is_file():
        raise RefusalError(f"{path} is not a file.")
    if not path.absolute().parent.is_dir():
        raise RefusalError(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".firstday-") as scratch:
        draft = Path(scratch) / "backup"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            manifest = _write(file, progress)
            file.flush()
            os.fsync(file)
        draft.replace(path)
    return manifest


def _write(file: IO[bytes], progress: Progress) -> dict[str, Any]:
    with ZipFile(file, "w") as archive, _snapshot():
        migrations = sorted(MigrationLoader(connection).applied_migrations)
        kept = [table for table in tables.tables_after(migrations) if not table._meta.db_table.startswith(_TRANSIENT)]
        # Files come first, since an upload is deleted some time after its job ends.
        files = [name for name in _needed_files() if _copy(name, archive)]
        last_keys = {table: tables.last_key(table) for table in kept}
        expected, done, listed = sum(filter(None, last_keys.values())), 0, {}
        for table in kept:
            name, before = table._meta.db_table, done
            with (
                archive.open(table_member(name), "w", force_zip64=True) as member,
                pyzstd.ZstdFile(cast(BinaryIO, member), "wb") as lines,
            ):
                for rows, line in tables.dump(table):
                    lines.write(line)
                    progress(min(1, (done := done + rows) / max(1, expected)))
            listed[name] = {"columns": tables.columns_of(table), "rows": done - before, "last_key": last_keys[table]}
        manifest = {"format": FORMAT, "made_at": timezone.now(), "migrations": migrations, "tables": listed}
        archive.writestr(MANIFEST, orjson.dumps(manifest := manifest | {"files": files}))
    return manifest


def _needed_files() -> list[str]:
    waiting = Job.objects.filter(state__in=UNFINISHED).values_list("params", flat=True)
    uploads = {params["upload"] for params in waiting if "upload" in params}
    return sorted({*ModelVersion.objects.exclude(archive="").values_list("archive", flat=True), *uploads})


def _copy(name: str, archive: ZipFile) -> bool:
    if not default_storage.exists(name):
        logger.warning("The file %s is missing from the storage, and so from the backup.", name)
        return False
    with default_storage.open(name) as stored, archive.open(file_member(name), "w", force_zip64=True) as member:
        shutil.copyfileobj(stored, member)
    return True
