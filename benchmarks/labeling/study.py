"""A study in full swing, written straight into an empty database: analysing a million entities would take a day.

Its annotators are simulated, and its predictions are random numbers.
"""

import random
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

import orjson
from django.db import transaction
from django.utils import timezone

from annotation.commands import migrate_if_needed
from annotation.corpus.bulk import batches, insert_records, stored_time
from annotation.corpus.models import DayCount, Entity, Mention, Post, Stream
from annotation.discovery.models import Discovery
from annotation.labeling import guidelines
from annotation.labeling.campaigns import PRESETS
from annotation.labeling.kinds.emerging import EMERGING, NOT_EMERGING
from annotation.labeling.models import Answer, Assignment, Basis, Item, KindName, Outcome, Preset, Standing
from annotation.learning.models import Prediction
from annotation.projects.models import Role, User
from annotation.projects.settings import create_project
from benchmarks.labeling.workload import ANNOTATORS, OVERLAP, PASSWORD, POSTS_PER_ITEM, SLUG, START, name_of, post
from modeling.text import fold

_BLOCK = 10_000  # entities whose posts are mixed together in the stream
_DISCOVERED_ONE_IN = 20  # as in the English headlines: one find for 200 posts
_TYPES = '[{"type": "VideoGame", "p": 0.6}, {"type": "Film", "p": 0.3}, {"type": "Book", "p": 0.1}]'

Row = dict[str, Any]


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


class _Study:
    def __init__(self, items: int, done: float) -> None:
        self.items, self.done, self.chance = items, int(items * done), random.Random(0)
        self.now = timezone.now()
        # No model runs beside the measurement, as none does in the peers.
        self.project = create_project(None, slug=SLUG, name="Study", retrain_after=0)
        self.campaign = self.project.campaigns.create(kind=KindName.EMERGING, name="New", **PRESETS[Preset.ASSISTED])
        self.campaign.guidelines.create(version=1, text=guidelines.default_text(KindName.EMERGING, "en"))
        self.annotators = [self._person(f"annotator{number}", Role.ANNOTATOR) for number in range(ANNOTATORS)]
        self._person("admin", Role.ADMIN)
        self.draws = [self.chance.random() for _ in range(items)]
        self.cutoffs: list[str] = []

    def _person(self, name: str, role: Role) -> int:
        user = User.objects.create_user(name, password=PASSWORD, simulated=True)
        self.project.members.create(user=user, role=role)
        return user.pk

    def _posts_of(self, entity: int) -> range:
        start = entity - entity % _BLOCK
        size = min(_BLOCK, self.items - start)
        first = start * POSTS_PER_ITEM + entity - start + 1
        return range(first, first + size * POSTS_PER_ITEM, size)

    def add_entities(self, numbers: Iterable[int]) -> None:
        posts, mentions, days, entities, predictions, finds = (list[Row]() for _ in range(6))
        for number in numbers:
            name, key, daily = name_of(number), number + 1, Counter[str]()
            for post_key in self._posts_of(number):
                given = post(post_key, name)
                time = stored_time(given["created_at"])
                posts.append(
                    {"id": post_key, "project_id": self.project.pk, "source_id": given["id"], "created_at": time}
                    | {"text": given["text"], "folded": fold(given["text"]), "author": given["author"]}
                    | {"urls": _json(given["urls"])}
                )
                mentions.append({"entity_id": key, "created_at": time, "post_id": post_key})
                daily[time[:10]] += 1
            days += [{"entity_id": key, "day": day, "posts": count} for day, count in daily.items()]
            self.cutoffs.append(cutoff := max(daily))
            entities.append(
                {"id": key, "project_id": self.project.pk, "name": name, "key": fold(name), "search": fold(name)}
                | {"draw": self.draws[number], "scanned_to": self.items * POSTS_PER_ITEM, "indexed": True}
                | {"post_count": POSTS_PER_ITEM, "first_seen": min(daily), "last_seen": cutoff}
            )
            scores = {str(post_key): round(self.chance.random(), 4) for post_key in self._posts_of(number)}
            predictions.append(
                {"entity_id": key, "cutoff": cutoff, "emerging_score": self.chance.random(), "types": _TYPES}
                | {"post_scores": _json(scores), "best_type": "VideoGame", "support": _json([post_key])}
            )
            if number % _DISCOVERED_ONE_IN == 0:
                finds.append({"entity_id": key, "day": cutoff, "posts": 4, "found_at": f"{cutoff} 23:00:00"})
        posts.sort(key=lambda row: row["id"])
        tables = {Post: posts, Entity: entities, Mention: mentions, DayCount: days}
        for model, rows in (tables | {Prediction: predictions, Discovery: finds}).items():
            insert_records(model, rows)

    def add_items(self, placed: Iterable[tuple[int, int]]) -> None:
        waiting, finished, answers, assignments = (list[Row]() for _ in range(4))
        share = self.campaign.audit_share
        for key, entity in placed:
            item = {"id": key, "campaign_id": self.campaign.pk, "entity_id": entity + 1, "position": key}
            item |= {"audit": self.draws[entity] < share, "picked": self.draws[entity] >= 1.5 * share}
            if key > self.done:
                waiting.append(item | {"wanted": OVERLAP})
                continue
            posts, when = list(self._posts_of(entity)), stored_time(self.now - timedelta(seconds=self.done - key))
            shown = {"names": [name_of(entity)], "order": "date", "suggestions": [], "cutoff": self.cutoffs[entity]}
            frozen = _json(shown | {"posts": posts, "copies": [1] * len(posts)})
            truth = self.chance.random() < 0.25
            votes = [truth != (self.chance.random() < 0.1) for _ in range(OVERLAP)]
            people = self.chance.sample(self.annotators, OVERLAP)
            for answer, (user, vote) in enumerate(zip(people, votes, strict=True), key * OVERLAP):
                answers.append(
                    {"id": answer, "item_id": key, "user_id": user, "revision": 1, "key": str(answer), "shown": frozen}
                    | {"label": EMERGING if vote else NOT_EMERGING, "marked": _json(posts[:vote]), "seconds": 5.0}
                    | {"guideline_version": 1, "created_at": when}
                )
                assignments.append(
                    {"campaign_id": self.campaign.pk, "item_id": key, "user_id": user, "standing": Standing.COUNTED}
                    | {"latest_id": answer, "independent_id": answer}
                )
            finished.append(
                item
                | {"wanted": OVERLAP, "answer_count": OVERLAP, "open": False, "shown": frozen, "settled_at": when}
                | {"outcome": Outcome.SETTLED, "basis": Basis.MAJORITY, "flagged": self.chance.random() < 0.001}
                | {"verdict": EMERGING if sum(votes) * 2 > OVERLAP else NOT_EMERGING}
            )
        for model, rows in ((Item, finished), (Item, waiting), (Answer, answers), (Assignment, assignments)):
            insert_records(model, rows)


def build(items: int, done: float) -> None:
    migrate_if_needed()
    study = _Study(items, done)
    for numbers in batches(range(items), _BLOCK):
        with transaction.atomic():
            study.add_entities(numbers)
    for placed in batches(enumerate(study.chance.sample(range(items), items), 1), 10 * _BLOCK):
        with transaction.atomic():
            study.add_items(placed)
    posts = items * POSTS_PER_ITEM
    Stream.objects.create(project=study.project, posts=posts, first_day=START.date(), last_day=max(study.cutoffs))
