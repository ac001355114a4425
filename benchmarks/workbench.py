"""How long an annotator waits: `python -m benchmarks.workbench [ITEMS...]`.

It starts a real server on an invented stream, in a temporary FIRSTDAY_HOME or on the empty database that DATABASE_URL
names. The last line is JSON.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.scratch import scratch_instance

POSTS_PER_ITEM, LONG_TIMELINE = 10, 100_000
DELAY_MS, PRESSES, PRESS_EVERY_MS = 200, 100, 150
KEYS = {"emerging": "n", "type": "0", "first_day": "n"}
_WORDS = "launch trailer review first look today price leak update team season record opens named wins deal".split()  # noqa: SIM905
# From the key's own timestamp to just after the frame that shows another item.
_STOPWATCH = """
window.waits = [];
let pressed;
addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
new MutationObserver(() => {
  const start = pressed;
  requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - start)));
}).observe(document.getElementById("item"), { attributeFilter: ["data-item"] });
"""


def build(slug: str, items: int) -> tuple[dict[str, int], str]:
    """Return the key of a campaign of each kind, and an annotator's session."""
    from django.test import Client

    from annotation.corpus.bulk import batches
    from annotation.corpus.entities import new_entity
    from annotation.corpus.imports.entities import add_entities
    from annotation.corpus.imports.posts import add_posts, parse_post
    from annotation.corpus.scanning import scan
    from annotation.files.values import DateStyle
    from annotation.labeling.campaigns import create_campaign
    from annotation.projects.models import Role, User
    from annotation.projects.settings import create_project

    project, chance = create_project(None, slug=slug, name=slug, retrain_after=0), random.Random(0)
    names, homographs = [f"Zorvath{n}" for n in range(items)], [f"Heron{n}" for n in range(2 * PRESSES)]
    mentioned = names * POSTS_PER_ITEM + homographs * 50 + homographs[:1] * LONG_TIMELINE
    start, dates = datetime(2022, 1, 1, tzinfo=UTC), DateStyle()
    for some in batches(mentioned, 10_000):
        times = [(start + timedelta(days=chance.uniform(0, 1500))).isoformat() for _ in some]
        texts = [" ".join([name, *chance.choices(_WORDS, k=14)]) for name in some]
        rows = [{"created_at": moment, "text": text} for moment, text in zip(times, texts, strict=True)]
        add_posts(project, [parse_post(project.pk, dates, row) for row in rows])
    for some in batches(names + homographs, 2000):
        add_entities(project, [new_entity(project, name, homograph=name.startswith("Heron")) for name in some])
    scan(project)
    campaigns = {
        kind: create_campaign(project, None, project.entities.filter(homograph=kind == "first_day"), kind=kind).pk
        for kind in KEYS
    }
    project.jobs.all().delete()  # No model runs beside the measurement.
    user, client = User.objects.create(username=slug, simulated=True), Client()
    project.members.create(user=user, role=Role.ANNOTATOR)
    client.force_login(user)
    return campaigns, client.cookies["sessionid"].value


@contextmanager
def server() -> Iterator[str]:
    with subprocess.Popen([sys.executable, "-m", "webapp", "up", "--port=0"], stdout=subprocess.PIPE, text=True) as up:
        try:
            yield re.findall(r"http://([\d.:]+)", up.stdout.readline() if up.stdout else "")[0]
        finally:
            up.terminate()


def key_presses(host: str, path: str, session: str, key: str) -> dict[str, float]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": f"http://{host}"}])
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        slow = {"offline": False, "latency": DELAY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", slow)
        page.goto(f"http://{host}{path}")
        page.wait_for_selector("#item")
        page.evaluate(f"() => {{ {_STOPWATCH} }}")
        for done in range(1, PRESSES + 1):
            page.wait_for_timeout(PRESS_EVERY_MS)
            page.keyboard.press(key)
            page.wait_for_function(f"() => waits.length >= {done}")
        files = page.evaluate("performance.getEntriesByType('resource').map((one) => [one.name, one.decodedBodySize])")
        median, p95 = np.percentile(page.evaluate("waits"), [50, 95])
    script_bytes = sum(size for name, size in files if name.endswith(".js"))
    return {"median_ms": round(median, 1), "p95_ms": round(p95, 1), "javascript_kb": round(script_bytes / 1000)}


def measure(items: int) -> dict[str, Any]:
    slug = f"bench{items}"
    campaigns, session = build(slug, items)
    with server() as host:
        return {
            kind: key_presses(host, f"/p/{slug}/campaigns/{campaigns[kind]}/label/", session, key)
            for kind, key in KEYS.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("items", nargs="*", type=int, default=[10_000, 100_000])
    sizes = parser.parse_args().items
    with scratch_instance():
        print(json.dumps({items: measure(items) for items in sizes}))


if __name__ == "__main__":
    main()
