"""Installing a peer, and serving it on loopback."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

from benchmarks.datasets import CACHE
from benchmarks.labeling.load import Browser
from tests.support.programs import free_port, wait_until
from tests.support.servers import kill_with_children

_GUNICORN = "gunicorn==27.0.1"


def installed(name: str, requirement: str) -> Path:
    """The peer's own virtual environment, which is kept for the next run."""
    folder = CACHE / "peers" / name
    if not (folder / "bin" / "gunicorn").exists():
        print(f"Installing {requirement} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "-q", requirement, _GUNICORN], check=True, stdout=sys.stderr)
    return folder


def bare_environment(home: Path, settings: Mapping[str, str]) -> dict[str, str]:
    return {"HOME": str(home), "PATH": os.defpath, **settings}


@contextmanager
def served(venv: Path, home: Path, settings: Mapping[str, str], probe: str, *arguments: str) -> Iterator[str]:
    """Yield the address once the path `probe` answers."""
    address = f"127.0.0.1:{free_port()}"
    command = [str(venv / "bin" / "gunicorn"), f"--bind={address}", "--timeout=600", "--no-control-socket", *arguments]
    log = home / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(command, cwd=home, env=bare_environment(home, settings), stdout=output, stderr=output)

    def answers() -> bool:
        if server.poll() is not None:
            raise RuntimeError(log.read_text())
        with suppress(requests.ConnectionError):
            return Browser(f"http://{address}").send_to("GET", probe).ok
        return False

    try:
        wait_until(answers, 300, "the peer's start")
        yield f"http://{address}"
    finally:
        if server.poll() is None:
            kill_with_children(server.pid)
        server.wait()
