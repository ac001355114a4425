"""Finding the items behind a cell of the report."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import F, Q

from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.models import Campaign, KindName, Purpose, Standing
from annotation.reports.answers import Answers, coarse_types
from annotation.reports.slices import between
from modeling.agreement.days import day_distances
from modeling.agreement.ratings import Codes, Mask

_LEFT_OUT = {
    "late": Q(assignments__standing=Standing.LATE),
    "skipped": Q(assignments__standing=Standing.SKIPPED),
    "undone": Q(assignments__standing__in=[Standing.UNDONE, Standing.RECUSED], assignments__latest__isnull=False),
    "revised": Q(assignments__latest__gt=F("assignments__independent")),
    "tiebreak": Q(assignments__tiebreak=True, assignments__independent__isnull=False),
    "practice": Q(purpose=Purpose.PRACTICE, assignments__independent__isnull=False),
    "check": Q(purpose=Purpose.CHECK, assignments__independent__isnull=False),
}


def select(campaign: Campaign, wanted: dict[str, Any]) -> tuple[list[int], int]:
    """The keys of the items that fit `wanted` (see SelectionForm), and how many more are withheld.

    Being in a list such as "answered emerging" gives an answer away, so such lists leave out the open items.
    """
    if condition := _LEFT_OUT.get(wanted.get("left_out", "")):
        if "annotator" in wanted:
            condition &= Q(assignments__user__in=wanted["annotator"])
        return sorted(set(campaign.items.filter(condition).values_list("pk", flat=True))), 0
    if "outcome" in wanted:
        items = campaign.items.filter(purpose=Purpose.REGULAR, outcome=wanted["outcome"])
        return sorted(items.values_list("pk", flat=True)), 0

    answers = Answers.of(campaign)
    fits = np.logical_and.reduce(list(_conditions(campaign, answers, wanted)))
    keys = np.array(answers.ratings.items, dtype=int)[fits].tolist()
    if not wanted.keys() & {"label", "split", "apart"}:
        return keys, 0
    still_open = set(campaign.items.filter(open=True).values_list("pk", flat=True))
    listed = [key for key in keys if key not in still_open]
    return listed, len(keys) - len(listed)


def _conditions(campaign: Campaign, answers: Answers, wanted: dict[str, Any]) -> Iterator[Mask]:
    ratings = coarse_types(campaign, answers.ratings) if "coarse" in wanted else answers.ratings

    def marked(items: Codes) -> Mask:
        return np.bincount(items, minlength=len(ratings.items)) > 0

    def given(codes: Codes, names: Any, name: Any) -> Mask:
        return marked(ratings.item[codes == (names.index(name) if name in names else -1)])

    if wanted.get("left_out") == "alone":
        yield answers.per_item == 1
    elif wanted.keys() & {"annotator", "proposed"}:
        yield answers.per_item > 0
    else:
        yield answers.per_item > 1
    yield from (given(ratings.label, ratings.labels, label) for label in wanted.get("label", ()))
    yield from (given(ratings.annotator, ratings.annotators, user) for user in wanted.get("annotator", ()))
    if "without" in wanted:
        yield answers.per_item - given(ratings.annotator, ratings.annotators, wanted["without"]) > 1
    if "arm" in wanted:
        yield answers.audit == (wanted["arm"] == "audit")
    if "unpicked" in wanted:
        yield ~answers.picked
    if "proposed" in wanted:
        yield answers.proposal != ""
    if "since" in wanted:
        yield answers.last_day >= np.datetime64(wanted["since"])
    if "until" in wanted:
        yield answers.last_day <= np.datetime64(wanted["until"])
    if "guideline" in wanted:
        yield answers.item_version == wanted["guideline"]
    if "apart" in wanted and campaign.kind == KindName.FIRST_DAY:
        item, distance = day_distances(answers.ratings, NEVER)
        yield marked(item[between(distance, wanted["apart"], wanted.get("apart_to"))])
    if "split" in wanted:
        if len(wanted.get("annotator", ())) > 1:
            ratings = ratings.where(np.isin(ratings.annotators, wanted["annotator"])[ratings.annotator])
        yield np.diff(ratings.table.indptr) > 1
