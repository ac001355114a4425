"""Potato as its Docker guide runs it: one gunicorn worker with eight threads."""

import random
import secrets
from pathlib import Path

import orjson
import regex
import requests

from benchmarks.labeling.load import Browser, Figures, alone_then_together
from benchmarks.labeling.peers import installed, served
from benchmarks.labeling.workload import ANNOTATORS, OVERLAP, one_post_each, write_jsonl

_LABELS = ["emerging", "not_emerging"]
_ITEM = regex.compile(r'name="instance_id"[^>]* value="([^"]+)"')
_CONFIGURATION = {
    "annotation_task_name": "Study",
    "task_dir": ".",
    "output_annotation_dir": "answers",
    "data_files": ["posts.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "annotation_schemes": [{"annotation_type": "radio", "name": "answer", "description": "New?", "labels": _LABELS}],
    "num_annotators_per_item": OVERLAP,
    # One item at a time. By default it assigns the whole corpus at sign-up, which takes minutes and breaks the overlap.
    "max_annotations_per_user": -1,
    "user_config": {"allow_all_users": True},
    "ai_support": {"enabled": False},
    "webhooks": {"enabled": False},
}


class Account(Browser):
    def __init__(self, root: str, name: str) -> None:
        super().__init__(root)
        form = {"action": "login", "email": name, "pass": secrets.token_urlsafe()}
        self.shown = _ITEM.search(self.send_to("POST", "/register", data=form).text)

    def cycle(self) -> None:
        """The three requests that the Next button waits for. The page's other eleven are left out."""
        shown, self.shown = self.shown or _ITEM.search(self.send_to("GET", "/").text), None
        if shown is None:
            raise requests.RequestException("The page shows no item.")
        label, item = random.choice(_LABELS), {"instance_id": shown[1]}
        answer = {"annotations": {f"answer:{label}": label}, "span_annotations": [], "response_time_seconds": 2}
        if self.send_to("POST", "/updateinstance", json=item | answer).json()["status"] != "success":
            raise requests.RequestException("The answer was not saved.")
        self.send_to("POST", "/annotate", json=item | {"action": "next_instance"}, headers={"X-Potato-Navigation": "1"})
        self.shown = _ITEM.search(self.send_to("GET", "/").text)


def measure(items: int, seconds: float, home: Path) -> Figures:
    venv = installed("potato", "potato-annotation==2.12.1")
    write_jsonl(home / "posts.jsonl", one_post_each(items))
    (home / "config.yaml").write_bytes(orjson.dumps(_CONFIGURATION))
    with served(venv, home, {}, "/health", "--threads=8", "potato.flask_server:create_app('config.yaml')") as root:
        return alone_then_together([Account(root, f"annotator{number}") for number in range(ANNOTATORS)], seconds)
