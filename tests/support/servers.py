"""Throwaway PostgreSQL and Redis servers, which a test may kill and start again."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg2

from tests.support.programs import free_port, listens, require, wait_until

# PostgreSQL refuses to run as root.
_OWNER = {"user": "postgres"} if os.geteuid() == 0 else {}


def kill_with_children(pid):
    """kill -9, as when the machine loses power."""
    parent = psutil.Process(pid)
    parent.send_signal(signal.SIGSTOP)  # It must not replace the children.
    family = [*parent.children(recursive=True), parent]
    for process in family:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: not any(Path(f"/proc/{process.pid}/exe").exists() for process in family), what="the end")


class Server:
    def __init__(self, parent=None):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="firstday-server-", dir=parent))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        shutil.rmtree(self.folder)

    def kill(self):
        if self.process.poll() is None:
            kill_with_children(self.process.pid)
            self.process.wait()


class Postgres(Server):
    """`durable` leaves every setting at its default. Tests that kill nothing are faster without."""

    def __init__(self, durable=False, parent=None):
        self.programs = Path(require("initdb")).resolve().parent
        super().__init__(parent)
        self.url, self.settings = f"postgres://firstday@127.0.0.1:{self.port}", [] if durable else ["-c", "fsync=off"]
        if _OWNER:
            shutil.chown(self.folder, "postgres")
        options = ["--username=firstday", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        assert self._run("initdb", *options).wait() == 0

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd="/", **_OWNER)

    def _answers(self):
        with suppress(psycopg2.OperationalError):
            return self.execute("SELECT 1")

    def start(self):
        self.process = self._run("postgres", f"--port={self.port}", "-k", "", "-h", "127.0.0.1", *self.settings)
        wait_until(self._answers, what="PostgreSQL")

    def execute(self, statement, database="postgres"):
        """Returns the first value of the first row, if there is one."""
        with closing(psycopg2.connect(f"{self.url}/{database}")) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement)
            return next(cursor, [None])[0] if cursor.description else None

    def create(self, database):
        self.execute(f"CREATE DATABASE {database}")
        return f"{self.url}/{database}"


class Redis(Server):
    """It keeps nothing, so a kill loses every message."""

    def start(self):
        self.url = f"redis://127.0.0.1:{self.port}"
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", "", "--databases", "256"]
        self.process = subprocess.Popen([require("redis-server"), *options], stdout=subprocess.DEVNULL, cwd=self.folder)
        wait_until(lambda: listens(self.port), what="Redis")
