"""Deriving an item's state from its answers. Callers hold the campaign's lock."""

from collections import Counter

from django.utils import timezone

from annotation.jobs.models import JobKind
from annotation.jobs.queueing import add_job
from annotation.labeling.kinds import KINDS
from annotation.labeling.models import Aggregation, Basis, Campaign, Item, KindName, Outcome, Purpose, Standing
from annotation.labeling.queue import rewind

VERDICT_FIELDS = ["outcome", "verdict", "basis", "confidence", "settled_at"]


def without_verdict(campaign: Campaign) -> Outcome:
    return Outcome.DROPPED if campaign.drop_disputed else Outcome.DISPUTED


def set_verdict(item: Item, outcome: str, label: str = "", basis: str = "", confidence: float | None = None) -> None:
    if label != item.verdict or basis == Basis.RULING:
        item.settled_at = timezone.now()
    if label != item.verdict and item.campaign.kind == KindName.FIRST_DAY:
        add_job(item.campaign.project, JobKind.ANALYZE)  # The entity's cut-off has moved.
    if (outcome, label) != (item.outcome, item.verdict) and item.campaign.quota:
        add_job(item.campaign.project, JobKind.FILL_QUOTA, campaign=item.campaign_id)
    item.outcome, item.verdict, item.basis, item.confidence = outcome, label, basis, confidence


def settle(item: Item) -> None:
    campaign = item.campaign
    rows = list(item.assignments.values_list("independent__label", "standing", "latest__flag", "latest__created_at"))
    votes = Counter(label for label, _, _, _ in rows if label)
    ruled_at = item.settled_at if item.basis == Basis.RULING else None
    item.answer_count = votes.total()
    item.flagged = any(flag and (ruled_at is None or at > ruled_at) for _, _, flag, at in rows)
    if item.purpose == Purpose.REGULAR:
        was_open, item.open = item.open, ruled_at is None and item.answer_count < campaign.overlap
        if item.open and not was_open:
            rewind(campaign, item.position)
        elif was_open and not item.open:
            item.leases.all().delete()
        if ruled_at is None:
            skips = sum(standing == Standing.SKIPPED for _, standing, _, _ in rows)
            _decide(item, votes, skips)
    item.save(update_fields=["answer_count", "flagged", "open", *VERDICT_FIELDS])


def _decide(item: Item, votes: Counter[str], skips: int) -> None:
    campaign = item.campaign
    if label := KINDS[campaign.kind].majority(votes, campaign.overlap) if votes else "":
        set_verdict(item, Outcome.SETTLED, label, Basis.MAJORITY)
    elif not item.open:
        set_verdict(item, without_verdict(campaign))
    else:
        # An item that people keep skipping may never fill, so the adjudicator sees it meanwhile.
        set_verdict(item, Outcome.DISPUTED if skips >= campaign.overlap else Outcome.PENDING)
    if campaign.aggregation == Aggregation.DAWID_SKENE and not item.open:
        add_job(campaign.project, JobKind.CONSENSUS, campaign=campaign.pk)
