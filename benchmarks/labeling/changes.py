"""The time of the API routes that write, and of the commands that need no model. Each runs once."""

import os
import time
from typing import Any

from benchmarks.datasets import DATA
from benchmarks.labeling.firstday import Account, timed
from benchmarks.labeling.load import Figures
from benchmarks.labeling.workload import SLUG, name_of, post, write_jsonl
from tests.support.instance import Instance

_ROWS = 1000
_HOOK = {"url": "http://127.0.0.1:9/", "events": ["verdict.reached"]}  # Without a worker, nothing is sent there.
_PERIOD = {"start": "2022-01-01", "end": "2022-03-01", "min_posts": 1}
_WRITES: list[tuple[str, str, dict[str, Any]]] = [
    ("POST", "campaigns/1/items/1/review/", {}),
    ("PUT", "campaigns/1/items/{last_item}/gold/", {"purpose": "check", "label": "not_emerging"}),
    ("POST", "campaigns/1/answers/", {"key": "1", "item": 1, "label": "not_emerging"}),
    ("POST", "campaigns/1/items/1/ruling/", {"label": "not_emerging"}),
    ("PUT", "campaigns/1/guideline/", {"text": "Mark the posts that introduce the name."}),
    ("PATCH", "campaigns/1/", {"state": "paused"}),
    ("POST", "radar/1/", {"type": "Film"}),
    ("POST", "entities/", {"name": "Zorvath"}),
    ("PATCH", "entities/2/", {"aliases": ["Quillon"]}),
    ("POST", "entities/3/merge/", {"into": 4}),
    ("POST", "entities/4/split/", {"aliases": [name_of(2)]}),
    ("POST", "types/", {"name": "Puzzle"}),
    ("POST", "invitations/", {}),
    ("PATCH", "members/1/", {"role": "adjudicator"}),
    ("POST", "members/1/password-link/", {}),
    ("PATCH", "", {"burst_posts": 3}),
    ("POST", "campaigns/", {"kind": "type", "sample": _ROWS}),
    ("POST", "campaigns/2/extend/", {"sample": _ROWS}),
    ("POST", "campaigns/2/extend/", {"filter": {}}),
    ("PATCH", "campaigns/1/", {"state": "closed"}),
    ("POST", "radar/feed/", {}),
    ("POST", "radar/filters/", {"name": "Films", "query": "type=Film"}),
    ("DELETE", "radar/filters/1/", {}),
    ("POST", "loop/bulk/undo/", {"entities": [1]}),
    ("POST", "models/0/promote/", {}),
    ("PATCH", "lookup/", {"enabled": False}),
    ("POST", "sources/", {"service": "feed", "url": _HOOK["url"]}),
    ("PATCH", "sources/1/", {"active": False}),
    ("DELETE", "sources/1/", {}),
    ("POST", "webhooks/", _HOOK),
    ("POST", "webhooks/1/deliveries/", {}),
    ("PATCH", "webhooks/1/", {"active": False}),
    ("DELETE", "webhooks/1/", {}),
    # These only add a job, which a command below does in the foreground.
    ("POST", "analyses/", {}),
    ("POST", "trainings/", {}),
    ("POST", "supervision/", {}),
    ("POST", "test-sets/", _PERIOD),
    ("POST", "snapshots/challenges/", {}),
    ("POST", "snapshots/baseline/", {"labels": "verdicts"}),
    ("POST", "removals/", {"author": "nobody"}),
    ("POST", "predictions/", {"name": "Zorvath", "posts": ["Meet Zorvath"], "wait": 0}),
    ("DELETE", "jobs/1/", {}),
    ("DELETE", "snapshots/1/", {}),
]


def time_writes(instance: Instance, items: int) -> Figures:
    """In seconds. No worker runs, so the jobs that they add stay out of the way."""
    instance.environment["FIRSTDAY_ALLOW_PRIVATE_ADDRESSES"] = "true"
    instance.serve()
    try:
        admin, seconds = Account(instance.url, "admin"), {}
        for method, path, body in _WRITES:
            start = time.perf_counter()
            admin.send_to(method, f"/api/v1/projects/{SLUG}/{path.format(last_item=items)}", json=body)
            seconds[f"{method} {path} {str(body)[:40]}"] = round(time.perf_counter() - start, 2)
        return seconds
    finally:
        instance.stop()


def time_commands(instance: Instance) -> Figures:
    """In seconds, start-up included. Each file has a thousand rows, but for the knowledge base's."""
    folder, project, nowhere = instance.folder, f"--project={SLUG}", f"--output={os.devnull}"
    posts = [post(10**8 + row, name_of(row)) | {"created_at": "2023-06-01T00:00:00Z"} for row in range(_ROWS)]
    answers = [{"item": name_of(row // 2), "annotator": f"a{row % 2}", "label": "emerging"} for row in range(_ROWS)]
    (folder / "labels.csv").write_text(
        "item,annotator,label\n" + "".join(",".join(row.values()) + "\n" for row in answers)
    )
    titles = next((DATA / "kb").glob("films-and-games*"))
    commands = {
        **{f"export {what}": [project, nowhere] for what in ("posts", "entities", "answers", "dataset")},
        "agreement --json": [project],
        "consensus": [folder / "labels.csv"],
        "import_posts": [write_jsonl(folder / "posts.jsonl", posts), project],
        "undo_import": ["1", project],
        "import_entities": [write_jsonl(folder / "names.jsonl", [{"name": f"Zor {n}"} for n in range(_ROWS)]), project],
        "import_types": [DATA / "emerging" / "types.tsv", project],
        "import_answers": [folder / "labels.csv", project, "--kind=emerging"],
        **{f"import_kb --as-of={day}": [titles, project] for day in ("2021-01-01", "2023-01-01")},
        "compare_snapshots": [project],
        "faerber_baseline --labels=verdicts": [project],
        "supervise": [project],
        "draw_test_set": [project, *(f"--{name.replace('_', '-')}={value}" for name, value in _PERIOD.items())],
        "look_up --off": [project],
        "remove_author": [posts[0]["author"], project],
        "reset_password": ["admin"],
        "admin_link": [],
        "backup": [folder / "backup.zip"],
        "restore": [folder / "backup.zip", "--replace"],
    }
    return {name: timed(instance, *name.split(), *arguments) for name, arguments in commands.items()}
