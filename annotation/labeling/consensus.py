"""Dawid-Skene verdicts. Each answer changes its author's reliability, so the whole campaign is decided at once."""

from typing import Any

from django.db import transaction

from annotation.corpus.bulk import batches
from annotation.jobs.running import Run
from annotation.labeling.models import Basis, Campaign, CampaignState, Outcome, Purpose
from annotation.labeling.verdicts import VERDICT_FIELDS, set_verdict, without_verdict

SURE_ENOUGH = 0.75


def apply_consensus(campaign: Campaign) -> int:
    """Decide the full items that have no ruling, and return how many changed."""
    from modeling.agreement.consensus import dawid_skene  # SciPy stays out of web processes until it is needed.

    counted = campaign.assignments.filter(item__purpose=Purpose.REGULAR, independent__isnull=False)
    rows = list(counted.order_by("pk").values_list("item", "user", "independent__label"))
    labels = dawid_skene(rows).labels if rows else {}
    changed = 0
    for some in batches(labels, 500):
        with transaction.atomic():
            campaign.lock()
            if campaign.state == CampaignState.CLOSED:
                break
            for item in campaign.items.filter(pk__in=some, open=False).exclude(basis=Basis.RULING).defer("shown"):
                before = (item.verdict, item.basis, item.confidence)
                label, confidence = labels[item.pk]
                outcome, label = (
                    (Outcome.SETTLED, label) if confidence >= SURE_ENOUGH else (without_verdict(campaign), "")
                )
                set_verdict(item, outcome, label, Basis.DAWID_SKENE, round(confidence, 2))
                if before != (item.verdict, item.basis, item.confidence):
                    item.save(update_fields=VERDICT_FIELDS)
                    changed += 1
    return changed


def consensus_job(run: Run) -> dict[str, Any]:
    return {"changed": apply_consensus(run.project.campaigns.get(pk=run.params["campaign"]))}
