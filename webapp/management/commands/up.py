import ipaddress
import os
import signal
import socket
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import connection

from annotation.commands import FirstdayCommand
from annotation.demo.loading import load_demo
from annotation.errors import RefusalError
from annotation.jobs.broker import celery, uses_sqlite_broker
from annotation.jobs.kinds import QUEUES
from annotation.jobs.sweeping import run_scheduler
from annotation.projects.invitations import first_admin_link
from webapp.supervisor import Supervisor


class Command(FirstdayCommand):
    help = "Migrate, then run the web server, the workers and the scheduler until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a project with an invented stream")
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")

    def handle(self, *args: Any, demo: bool, host: str, port: int, **options: Any) -> None:
        stopping = threading.Event()
        for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop_signal, lambda number, frame: stopping.set())
        listener = _listen(host, port)
        address = _publish(host, listener)
        if uses_sqlite_broker():
            _create_broker_tables()
        if demo:
            load_demo()
        link = first_admin_link()
        connection.close()
        supervisor = Supervisor(_commands(listener), {"web server": listener.fileno()})
        try:
            supervisor.revive()
            threading.Thread(target=run_scheduler, daemon=True).start()
            self.stdout.write(f"Firstday is at {address}/ and keeps its data in {settings.HOME}. Ctrl-C stops it.")
            if link:
                self.stdout.write(
                    f"\nCreate the first admin with this link, which works once:\n\n    {address}{link}\n"
                )
            self.stdout.flush()
            while not stopping.wait(1):
                supervisor.revive()
        finally:
            supervisor.stop()


def _listen(host: str, port: int) -> socket.socket:
    """Binding here gives a plain error at once, and lets requests wait while the web server starts."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError) as error:
        raise RefusalError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from None


def _publish(host: str, listener: socket.socket) -> str:
    """Let the web server answer to `host`, and return the address to open."""
    bound, port = listener.getsockname()[:2]
    everywhere = ipaddress.ip_address(bound).is_unspecified
    name = "localhost" if everywhere else f"[{host}]" if ":" in host else host
    if not settings.PUBLIC_URL:
        os.environ.setdefault("FIRSTDAY_HOSTS", "*" if everywhere else name)
    return settings.PUBLIC_URL or f"http://{name}:{port}"


def _create_broker_tables() -> None:
    """Two workers that start together would both try."""
    with celery.connection_for_write() as broker:
        for queue in QUEUES:
            broker.default_channel.queue_declare(queue)


def _commands(listener: socket.socket) -> dict[str, list[str]]:
    workers = {f"{queue} worker": ["webapp.child", "worker", "--queue", queue] for queue in QUEUES}
    return {"web server": ["webapp.child", "web", "--bind", f"fd://{listener.fileno()}"], **workers}
