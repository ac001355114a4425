import logging
import os
import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection
from gunicorn.app.base import BaseApplication

from annotation.commands import FirstdayCommand

_MEMORY = Path("/dev/shm")


class _Server(BaseApplication):
    def __init__(self, **options: Any) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from webapp.wsgi import application

        own_log = logging.getLogger("gunicorn.error")
        own_log.handlers, own_log.propagate = [], True
        return application


class Command(FirstdayCommand):
    help = "Migrate, then run the web server alone. `up` does this itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT", help="default: 127.0.0.1:8000")

    def handle(self, *args: Any, bind: str, **options: Any) -> None:
        connection.close()  # The processes that are forked must not share it.
        # The processes add up their metrics in mapped files, which would crash them on a full disk.
        shared = tempfile.mkdtemp(prefix="firstday-", dir=_MEMORY if _MEMORY.is_dir() else None)
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        _Server(
            bind=bind,
            workers=int(os.environ.get("WEB_CONCURRENCY") or min(4, os.cpu_count() or 1)),
            threads=8,
            keepalive=0,  # Kept connections can all end up with one process.
            preload_app=True,
            loglevel="warning",
            graceful_timeout=2,
            control_socket_disable=True,
            worker_tmp_dir=shared,
            on_exit=lambda server: shutil.rmtree(shared),
        ).run()
