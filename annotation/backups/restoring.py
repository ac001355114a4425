"""Putting a backup in place of the instance's data, in one transaction."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, cast
from zipfile import BadZipFile, ZipFile

import orjson
import pyzstd
from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DataError, IntegrityError, OperationalError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from annotation.backups import tables
from annotation.backups.archive import FORMAT, MANIFEST, file_member, table_member
from annotation.errors import ConflictError, RefusalError
from annotation.jobs.models import Job, JobState
from annotation.jobs.presence import silence_limit
from annotation.projects.models import Project, User
from annotation.statements import execute
from modeling.data import Progress

_PATIENCE_SECONDS = 20

Manifest = dict[str, Any]


class _BusyError(ConflictError):
    pass


def restore(path: Path, progress: Progress, *, replace: bool) -> Manifest:
    """Return the backup's manifest. If anything fails, the database stays as it was."""
    if not path.is_file():
        raise RefusalError(f"There is no file {path}.")
    deadline = time.monotonic() + _PATIENCE_SECONDS
    try:
        with ZipFile(path) as archive:
            manifest = _manifest(archive)
            while True:
                try:
                    _swap(archive, manifest, progress, replace)
                    return manifest
                except _BusyError:
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(0.2)
    except (BadZipFile, EOFError, KeyError, orjson.JSONDecodeError, pyzstd.ZstdError) as error:
        raise RefusalError(f"{path} is damaged, or is no Firstday backup ({error}). Nothing was changed.") from error
    except (DataError, IntegrityError) as error:
        raise RefusalError(f"The database refuses a row of the backup. Nothing was changed.\n{error}") from error


def _manifest(archive: ZipFile) -> Manifest:
    manifest = orjson.loads(archive.read(MANIFEST))
    if damaged := archive.testzip():
        raise BadZipFile(f"{damaged} fails its checksum")
    manifest["migrations"] = list(map(tuple, manifest["migrations"]))
    if manifest["format"] > FORMAT or not set(manifest["migrations"]) <= MigrationLoader(None).graph.nodes.keys():
        raise RefusalError("The backup was made by a later release of Firstday. Upgrade this one first.")
    return manifest


def _swap(archive: ZipFile, manifest: Manifest, progress: Progress, replace: bool) -> None:
    # SQLite changes tables only with its foreign keys off, and that cannot be set inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _clear(replace)
        for name in manifest["files"]:
            # A stored file never changes, and its name is random.
            if not default_storage.exists(name):
                with archive.open(file_member(name)) as member:
                    default_storage.save(name, File(member))
        _load(archive, manifest, progress)
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
        if connection.vendor == "postgresql":
            execute("ANALYZE")


def _clear(replace: bool) -> None:
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    ours = [name for name in connection.introspection.table_names() if name.startswith(prefixes)]
    if connection.vendor == "postgresql":
        try:
            # Waiting for one table while holding others could deadlock with the running app.
            execute(f"LOCK TABLE {', '.join(ours)} NOWAIT")
        except OperationalError as error:
            raise _BusyError("The database is too busy. Stop Firstday, or try again later.") from error
    if not replace and (Project.objects.exists() or User.objects.exists()):
        raise ConflictError("This instance has projects or accounts. Add --replace to put the backup in their place.")
    if job := Job.objects.filter(state=JobState.RUNNING, heartbeat_at__gt=silence_limit()).first():
        raise _BusyError(f"The job “{job.get_kind_display()}” is running. Cancel it, or wait for its end.")
    for name in ours:
        execute(connection.SchemaEditorClass.sql_delete_table % {"table": name})


def _lines(archive: ZipFile, table: str) -> Iterator[bytes]:
    with archive.open(table_member(table)) as member, pyzstd.ZstdFile(cast(BinaryIO, member)) as lines:
        yield from lines


def _load(archive: ZipFile, manifest: Manifest, progress: Progress) -> None:
    """The schema editor adds indexes and foreign keys when it is left, which is far faster than row by row."""
    expected, done = sum(entry["rows"] for entry in manifest["tables"].values()), 0
    schema = tables.tables_after(manifest["migrations"])
    with connection.schema_editor() as editor:
        for table in schema:
            if not table._meta.auto_created:
                editor.create_model(table)
        for table in schema:
            if entry := manifest["tables"].get(table._meta.db_table):
                for line in _lines(archive, table._meta.db_table) if entry["rows"] else ():
                    done += tables.load(table, entry["columns"], line)
                    progress(0.8 * done / expected)
                if entry["last_key"]:
                    tables.continue_after(table, entry["last_key"])
    for migration in manifest["migrations"]:
        MigrationRecorder(connection).record_applied(*migration)
