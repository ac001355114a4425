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
_WRITES: list[tuple[str, str, dict[str, Any]]] = [
    ("POST", "campaigns/1/items/1/review/", {}),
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
]


def time_writes(instance: Instance) -> Figures:
    """In seconds. No worker runs, so the jobs that they add stay out of the way."""
    instance.serve()
    try:
        admin, seconds = Account(instance.url, "admin"), {}
        for method, path, body in _WRITES:
            start = time.perf_counter()
            admin.send_to(method, f"/api/v1/projects/{SLUG}/{path}", json=body)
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
    commands = {
        **{f"export {what}": [project, nowhere] for what in ("posts", "entities", "answers", "dataset")},
        "agreement --json": [project],
        "consensus": [folder / "labels.csv"],
        "import_posts": [write_jsonl(folder / "posts.jsonl", posts), project],
        "undo_import": ["1", project],
        "import_entities": [write_jsonl(folder / "names.jsonl", [{"name": f"Zor {n}"} for n in range(_ROWS)]), project],
        "import_types": [DATA / "emerging" / "types.tsv", project],
        "import_answers": [folder / "labels.csv", project, "--kind=emerging"],
        "import_kb": [next((DATA / "kb").glob("films-and-games*")), project, "--as-of=2021-01-01"],
        "remove_author": [posts[0]["author"], project],
        "reset_password": ["admin"],
        "backup": [folder / "backup.zip"],
        "restore": [folder / "backup.zip", "--replace"],
    }
    return {name: timed(instance, *name.split(), *arguments) for name, arguments in commands.items()}
