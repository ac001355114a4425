"""Clients that label as the workbench does: an answer is sent again and again until it has its receipt."""

import http.client
import threading
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.support.programs import wait_until
from tests.support.study import post, write_jsonl

PROJECT, OVERLAP = "crowd", 3
_CAMPAIGN = f"""
from annotation.labeling.campaigns import create_campaign
project = Project.objects.get(slug={PROJECT!r})
create_campaign(project, None, project.entities.all(), kind="emerging", strategy="random")
Project.objects.update(retrain_after=0)
project.jobs.all().delete()
"""


class Crowd:
    def __init__(self, instance, clients, items=2000, pause=0.5):
        self.instance, self.pause = instance, pause
        self.receipts, self.failures, self._leaving = [], Counter(), threading.Event()
        names, folder = [f"Zorvath {number}" for number in range(items)], instance.folder
        posts = write_jsonl(folder / "crowd.jsonl", [post(n, name) for n, name in enumerate(names)])
        instance.run("import_posts", posts, "--project", PROJECT)
        instance.run("import_entities", write_jsonl(posts, [{"name": name} for name in names]), "--project", PROJECT)
        self.tokens = instance.tokens(PROJECT, "annotator", clients, before=_CAMPAIGN)

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.tokens))
        self._clients = [self._pool.submit(self._label, number) for number in range(len(self.tokens))]
        return self

    def __exit__(self, *error):
        self._leaving.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def _label(self, number):
        deck, outbox, tries_left = [], [], 100
        while (outbox and (tries_left := tries_left - self._leaving.is_set())) or not self._leaving.wait(self.pause):
            if deck and not outbox:
                outbox = [{"key": uuid.uuid4().hex, "item": deck.pop(0), "label": "not_emerging"}]
            path, turn = f"/api/v1/projects/{PROJECT}/campaigns/1/queue/", {"answers": outbox, "count": 2, "have": deck}
            try:
                status, hand = self.instance.request("POST", path, turn, self.tokens[number])
            except (OSError, http.client.HTTPException):
                status = "no reply"
            if status == 200:
                self.receipts += [receipt | {"annotator": f"annotator{number}"} for receipt in hand["receipts"]]
                deck, outbox = hand["held"], []
            else:
                self.failures[status] += 1
                threading.Event().wait(0.2)
        assert not outbox

    def goes_on(self, answers=25):
        wanted = len(self.receipts) + answers
        wait_until(lambda: len(self.receipts) >= wanted, what="more answers")

    def check(self):
        """Every acknowledged answer is stored once, nothing else is, and no item has too many."""
        stored = self.instance.export("answers", PROJECT, "--names", "--history")
        assert not [receipt for receipt in self.receipts if "error" in receipt]
        assert sorted((one["item"], one["annotator"]) for one in stored) == sorted(
            (one["item"], one["annotator"]) for one in self.receipts
        )
        assert max(Counter(answer["item"] for answer in stored if answer["counted"]).values()) == OVERLAP
