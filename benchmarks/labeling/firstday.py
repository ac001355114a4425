"""Firstday under `firstday up`, on SQLite, or on PostgreSQL and Redis."""

import random
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import requests

from benchmarks.labeling.load import Browser
from benchmarks.labeling.workload import ANNOTATORS, PASSWORD, SLUG, one_post_each
from tests.support.instance import Instance
from tests.support.servers import Postgres, Redis

_LEASES = 8  # as in frontend/static/js/workbench/connection.js


class Account(Browser):
    def __init__(self, root: str, name: str) -> None:
        super().__init__(root)
        self.name, self.deck = name, list[dict[str, Any]]()
        self.submit("/login/", username=name, password=PASSWORD)
        self.headers["X-CSRFToken"] = str(self.cookies["csrftoken"])

    def turn(self, answers: list[dict[str, Any]]) -> None:
        """The one request that the workbench makes."""
        body = {"username": self.name, "answers": answers, "count": _LEASES, "have": [item["id"] for item in self.deck]}
        hand = self.send_to("POST", f"/api/v1/projects/{SLUG}/campaigns/1/queue/", json=body).json()
        self.deck = [item for item in self.deck if item["id"] in hand["held"]] + hand["items"]
        if not self.deck or any("error" in receipt or receipt["late"] for receipt in hand["receipts"]):
            raise requests.RequestException(hand)

    def cycle(self) -> None:
        if not self.deck:
            self.turn([])
        item = self.deck.pop(0)
        marked = random.choice([[], [item["posts"][0]["key"]]])
        answer = {"label": "emerging" if marked else "not_emerging", "marked": marked, "move": "answer", "seconds": 2}
        about = {"key": uuid.uuid4().hex, "item": item["id"], "revision": item["revision"], "guideline_version": 1}
        self.turn([answer | about | {"note": "", "flag": False}])


def team_of(instance: Instance) -> list[Account]:
    return [Account(instance.url, f"annotator{number}") for number in range(ANNOTATORS)]


def new_study(folder: Path, items: int, done: float) -> Instance:
    instance = Instance(folder)
    instance.python(f"from benchmarks.labeling.study import build; build({items}, {done})")
    return instance


def timed(instance: Instance, *arguments: object) -> float:
    start = time.perf_counter()
    instance.run(*arguments)
    return round(time.perf_counter() - start, 1)


def on_postgres(source: Instance, folder: Path, postgres: Postgres, redis: Redis) -> tuple[Instance, dict[str, float]]:
    """Move a study as a team would, and tell how many seconds that took."""
    database, backup = folder.name, folder / "backup.zip"
    instance = Instance(folder, DATABASE_URL=postgres.create(database), REDIS_URL=redis.url)
    seconds = {"backup": timed(source, "backup", backup), "restore": timed(instance, "restore", backup)}
    backup.unlink()
    postgres.execute("VACUUM ANALYZE", database)
    postgres.execute("CHECKPOINT")
    return instance, seconds


@contextmanager
def running(instance: Instance) -> Iterator[dict[str, float]]:
    """Yields figures, to which the largest web process's memory is added at the end."""
    start = time.perf_counter()
    supervisor = instance.up()
    try:
        Browser(instance.url).send_to("GET", "/login/")
        figures = {"up_seconds": round(time.perf_counter() - start, 1)}
        instance.wait_for_workers()
        yield figures
        web = instance.children(supervisor, "web")
        figures["web_process_mb"] = max(process.memory_info().rss for process in web) // 10**6
    finally:
        instance.stop()


def import_rate(instance: Instance, items: int) -> float:
    """Posts a second, from the upload through the preview until the job's page says that it is done."""
    admin, content = Account(instance.url, "admin"), b"\n".join(map(orjson.dumps, one_post_each(items)))
    admin.submit("/projects/new/", name="Import", slug="import", language="en")
    start = time.perf_counter()
    preview = admin.send_to("POST", "/p/import/data/", data={"what": "posts"}, files={"file": ("posts.jsonl", content)})
    page = admin.send_to("POST", preview.url.removeprefix(admin.root), data={"confirm": ""})
    while "<progress" in page.text:
        time.sleep(0.1)
        page = admin.send_to("GET", page.url.removeprefix(admin.root))
    if f"<dd>{items:,}</dd>" not in page.text:
        raise RuntimeError(f"The import failed: {page.text}")
    return round(items / (time.perf_counter() - start))
