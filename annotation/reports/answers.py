"""A campaign's counted answers as arrays, and the groups of items that a report tells apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import CharField, QuerySet
from django.db.models.functions import Cast, Coalesce, Left

from annotation.corpus.tree import tree_of
from annotation.labeling.models import Assignment, Campaign, KindName, Purpose
from modeling.agreement.ratings import Codes, Floats, Mask, Ratings, encode

MIXED_VERSIONS = 0
_UNTIMED = -1.0


def counted(campaign: Campaign) -> QuerySet[Assignment]:
    """Each person's last revision before any feedback or ruling, on gold items too."""
    return campaign.assignments.filter(independent__isnull=False)


@dataclass(frozen=True)
class Answers:
    """The items of `ratings` are the keys of all the regular items, and its annotators are users' keys."""

    ratings: Ratings
    # Per answer:
    seconds: Floats  # NaN where it was not timed
    day: np.ndarray
    version: Codes
    # Per item:
    audit: Mask
    picked: Mask  # placed by a strategy, so not comparable with the audit
    proposal: np.ndarray  # the model's best label, or ""

    @classmethod
    def of(cls, campaign: Campaign) -> "Answers":
        columns = (
            counted(campaign)
            .filter(tiebreak=False)
            .values_list(
                "item",
                "user",
                "independent__label",
                "independent__guideline_version",
                Coalesce("independent__seconds", _UNTIMED),
                Left(Cast("independent__created_at", CharField()), 10),
            )
        )
        rows = _fetch(columns, item="i8", user="i8", label="O", version="i8", seconds="f8", day="M8[D]")
        # Items are read second, so that an item which is added and answered meanwhile is known.
        regular = campaign.items.filter(purpose=Purpose.REGULAR).values_list(
            "pk", "entity", "audit", "picked", "model_label"
        )
        items = _fetch(regular, key="i8", entity="i8", audit="?", picked="?", proposal="O")
        items = items[np.argsort(items["key"])]
        rows = rows[np.isin(rows["item"], items["key"])]

        users, annotator = np.unique(rows["user"], return_inverse=True)
        label, labels = encode(rows["label"])
        # Sorted labels make ties fall the same way whatever order the database reads in.
        sorted_labels, rank = np.unique(np.array(labels, dtype=object), return_inverse=True)
        cluster = np.unique(items["entity"], return_inverse=True)[1] if campaign.kind == KindName.POST else None
        item = np.searchsorted(items["key"], rows["item"])
        names = items["key"].tolist(), users.tolist(), sorted_labels.tolist()
        ratings = Ratings(item, annotator, rank[label], *names, cluster, keep_lone_answers=False)
        seconds = np.where(rows["seconds"] == _UNTIMED, np.nan, rows["seconds"])
        return cls(ratings, seconds, rows["day"], rows["version"], items["audit"], items["picked"], items["proposal"])

    def on(self, items: Mask) -> Ratings:
        return self.ratings.where(items[self.ratings.item])

    @cached_property
    def per_item(self) -> Codes:
        return np.bincount(self.ratings.item, minlength=len(self.audit))

    @cached_property
    def last_day(self) -> np.ndarray:
        """Per item, the UTC day of its last answer. Slicing by this keeps an item's answers together."""
        return self._largest(self.day.astype(int)).astype("M8[D]")

    @cached_property
    def item_version(self) -> Codes:
        """Per item, the guideline version of all its answers, or MIXED_VERSIONS."""
        newest = self._largest(self.version)
        return np.where(newest == -self._largest(-self.version), newest, MIXED_VERSIONS)

    @cached_property
    def matches_proposal(self) -> Mask:
        codes = {label: code for code, label in enumerate(self.ratings.labels)}
        proposed = np.array([codes.get(label, -1) for label in self.proposal], dtype=int)
        return proposed[self.ratings.item] == self.ratings.label

    def _largest(self, values: Codes) -> Codes:
        largest = np.full(len(self.audit), values.min(initial=0))
        np.maximum.at(largest, self.ratings.item, values)
        return largest


def coarse_types(campaign: Campaign, ratings: Ratings) -> Ratings:
    """A label that is not in the tree, such as "no type fits", stays a class of its own."""
    coarse = {entity_type.name: entity_type.coarse for entity_type in tree_of(campaign.project)}
    return ratings.relabel(lambda label: coarse.get(label, label))


def _fetch(rows: QuerySet[Any, Any], **columns: str) -> np.ndarray:
    """Straight from the cursor into an array: the ORM's work per row would take longer than all the statistics."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        return np.fromiter(cursor, dtype=list(columns.items()))
