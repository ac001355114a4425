"""From adding a name on its page until its timeline is there, among a million real posts."""

import time
from itertools import islice
from pathlib import Path

from benchmarks.datasets import STREAMS, stream_rows
from benchmarks.labeling.firstday import Account, running
from benchmarks.labeling.load import Figures
from benchmarks.labeling.workload import PASSWORD, write_jsonl
from tests.support.instance import Instance

POSTS = 1_000_000
_NAMES = {"en": ["Threads", "Vision Pro", "ChatGPT"], "ja": ["令和", "鬼滅", "東京"]}


def write_stream(path: Path, language: str) -> Path:
    """The real streams are shorter, so they are repeated under new ids."""
    rows = (row | {"id": f"{row['id']}-{copy}"} for copy in range(POSTS) for row in stream_rows(STREAMS[language]))
    return write_jsonl(path, islice(rows, POSTS))


def _time(admin: Account, language: str, name: str) -> Figures:
    start = time.perf_counter()
    page = admin.send_to("POST", f"/p/{language}/entities/new/", data={"name": name}).url.removeprefix(admin.root)
    while admin.send_to("GET", page, headers={"HX-Request": "true"}).status_code == 204:
        time.sleep(0.1)
    admin.send_to("GET", page)
    seconds = round(time.perf_counter() - start, 2)
    return {"seconds": seconds, "posts": admin.send_to("GET", page.replace("/p/", "/api/v1/projects/")).json()["posts"]}


def time_timelines(instance: Instance) -> Figures:
    for language in _NAMES:
        stream = write_stream(instance.folder / "stream.jsonl", language)
        instance.run("import_posts", stream, f"--project={language}", f"--lang={language}")
    instance.python(f"User.objects.create_superuser('admin', password={PASSWORD!r})")
    with running(instance):
        admin = Account(instance.url, "admin")
        return {name: _time(admin, language, name) for language, names in _NAMES.items() for name in names}
