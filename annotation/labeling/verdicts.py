"""Deriving an item's state from its answers. Callers hold the campaign's lock."""

from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotation.jobs.models import JobKind
from annotation.jobs.queueing import add_job
from annotation.labeling.kinds import KINDS
from annotation.labeling.leases import release_all
from annotation.labeling.models import (
    Aggregation,
    Assignment,
    Basis,
    Campaign,
    Item,
    KindName,
    Outcome,
    Purpose,
    Standing,
)
from annotation.labeling.queue import rewind
from annotation.prepared import prepared, save
from annotation.webhooks.events import emit

VERDICT_FIELDS = ["outcome", "verdict", "basis", "confidence", "settled_at"]


def without_verdict(campaign: Campaign) -> Outcome:
    return Outcome.DROPPED if campaign.drop_disputed else Outcome.DISPUTED


def set_verdict(item: Item, outcome: str, label: str = "", basis: str = "", confidence: float | None = None) -> None:
    campaign, changed = item.campaign, label != item.verdict
    if changed or basis == Basis.RULING:
        item.settled_at = timezone.now()
    if changed and campaign.kind == KindName.FIRST_DAY:
        add_job(campaign.project, JobKind.ANALYZE)  # The entity's cut-off has moved.
    if (changed or outcome != item.outcome) and campaign.quota:
        add_job(campaign.project, JobKind.FILL_QUOTA, campaign=campaign.pk)
    if changed and label:
        facts = {"campaign": campaign.pk, "kind": campaign.kind, "item": item.pk, "verdict": label, "basis": basis}
        emit(campaign.project, "verdict.reached", lambda: facts | {"entity": item.entity_id, "name": item.entity.name})
    item.outcome, item.verdict, item.basis, item.confidence = outcome, label, basis, confidence


class _Reply(NamedTuple):
    label: str | None
    second_label: str | None  # None until the person has replied in the second round; empty if they skipped
    standing: str
    flag: bool | None
    time: datetime


@prepared
def _replies(item: int) -> QuerySet[Any, Any]:
    columns = "independent__label", "second__label", "standing", "latest__flag", "latest__created_at"
    return Assignment.objects.filter(item=item).values_list(*columns)


def settle(item: Item) -> None:
    campaign, replies = item.campaign, [_Reply(*row) for row in _replies(item.pk)]
    votes = Counter(reply.label for reply in replies if reply.label)
    ruled_at = item.settled_at if item.basis == Basis.RULING else None
    item.answer_count = votes.total()
    item.flagged = any(reply.flag and (ruled_at is None or reply.time > ruled_at) for reply in replies)
    if item.purpose == Purpose.REGULAR:
        item.wanted = campaign.overlap if len(votes) > 1 else max(campaign.first_wanted(item.audit), item.answer_count)
        was_open, item.open = item.open, ruled_at is None and item.answer_count < item.wanted
        if item.open and not was_open:
            rewind(campaign, item.position)
        elif was_open and not item.open:
            release_all(item)
        item.second_round = False
        if ruled_at is None:
            _decide(item, votes, replies)
    save(item, "answer_count", "flagged", "open", "wanted", "second_round", *VERDICT_FIELDS)


def _decide(item: Item, votes: Counter[str], replies: list[_Reply]) -> None:
    campaign, kind = item.campaign, KINDS[item.campaign.kind]
    label, waiting = kind.majority(votes, item.wanted) if votes else "", item.open
    if kind.has_second_round and not (label or item.open):
        item.second_round = True
        again = [reply.second_label for reply in replies if reply.label]
        waiting = None in again
        label = kind.majority(Counter(filter(None, again)), item.wanted) if any(again) else ""
    if label:
        set_verdict(item, Outcome.SETTLED, label, Basis.MAJORITY)
    elif not waiting:
        set_verdict(item, without_verdict(campaign))
    else:
        # An item that people keep skipping may never fill, so the adjudicator sees it meanwhile.
        skips = sum(reply.standing == Standing.SKIPPED for reply in replies)
        set_verdict(item, Outcome.DISPUTED if skips >= campaign.overlap else Outcome.PENDING)
    if campaign.aggregation == Aggregation.DAWID_SKENE and not item.open:
        add_job(campaign.project, JobKind.CONSENSUS, campaign=campaign.pk)
