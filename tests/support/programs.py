"""Finding the programs that tests need, and starting throwaway servers."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

AS_ROOT = os.geteuid() == 0


def find(*names):
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = [os.environ["PATH"], *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    return next(filter(None, (shutil.which(name, path=os.pathsep.join(folders)) for name in names)), None)


def require(*names):
    if not (path := find(*names)):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not installed")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"{what} did not come about in {seconds} s"
        time.sleep(0.05)
    return result


def listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def postgres():
    """Yields the server's URL, without a database name."""
    programs = Path(require("initdb")).resolve().parent
    # PostgreSQL refuses to run as root.
    owner = {"user": "postgres", "cwd": "/"} if AS_ROOT else {}
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if AS_ROOT:
            shutil.chown(folder, "postgres")

        def run(program, *arguments):
            subprocess.run(
                [programs / program, "-D", f"{folder}/data", *arguments], check=True, stdout=subprocess.DEVNULL, **owner
            )

        run("initdb", "--username=firstday", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        run("pg_ctl", "start", "-l", f"{folder}/log", "-o", f"-p {port} -k {folder} -h 127.0.0.1 -c fsync=off")
        try:
            yield f"postgres://firstday@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@contextmanager
def redis():
    """Yields the server's URL, without a database number."""
    port = free_port()
    command = [require("redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", "", "--databases", "256"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listens(port), what="Redis")
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.kill()
