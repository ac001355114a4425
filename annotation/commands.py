"""What all of Firstday's commands share."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.errors import RefusalError
from annotation.projects.models import Project
from annotation.projects.settings import project_named
from annotation.statements import execute


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Processes that start together take turns, on one machine or on several."""
    if connection.vendor != "postgresql":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    execute("SELECT pg_advisory_lock(hashtext('firstday migrate'))")
    try:
        yield
    finally:
        execute("SELECT pg_advisory_unlock(hashtext('firstday migrate'))")


def migrate_if_needed() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        with _migration_lock():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


class FirstdayCommand(BaseCommand):
    """Works on a new FIRSTDAY_HOME, and turns a refusal into a plain message and a non-zero exit."""

    requires_system_checks: list[str] = []

    def needs_database(self, options: dict[str, Any]) -> bool:
        return True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database(options):
                migrate_if_needed()
            return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader, such as `head`, has what it wants; the interpreter must not flush to it again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (RefusalError, OSError) as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None


class ProjectCommand(FirstdayCommand):
    """Works on a project that exists."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="SLUG")

    def handle(self, *args: Any, project: str, **options: Any) -> None:
        self.handle_project(project_named(project), **options)

    def handle_project(self, project: Project, **options: Any) -> None:
        raise NotImplementedError


def address_of(path: str) -> str:
    """A command cannot know where the server listens, so without FIRSTDAY_URL this takes the default."""
    return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + path


def at_least(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not minimum <= int(text) < 2**31:
            raise ArgumentTypeError(f"must be from {minimum} to {2**31 - 1}")
        return int(text)

    return whole_number
