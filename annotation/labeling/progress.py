from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from annotation.labeling.models import Campaign, Outcome, Purpose, Standing
from annotation.projects.models import User


@dataclass(frozen=True)
class Progress:
    items: int
    answers: int
    answers_wanted: int
    settled: int
    awaiting_ruling: int


def progress_of(campaign: Campaign) -> Progress:
    regular = campaign.items.filter(purpose=Purpose.REGULAR)
    totals: Counter[str] = Counter()
    for outcome, flagged, answers, items in regular.values_list("outcome", "flagged", "answer_count").annotate(
        n=Count("*")
    ):
        totals.update(
            items=items,
            answers=answers * items,
            settled=items * (outcome == Outcome.SETTLED),
            awaiting_ruling=items * (outcome == Outcome.DISPUTED or flagged),
        )
    wanted = totals["items"] * campaign.overlap
    return Progress(totals["items"], totals["answers"], wanted, totals["settled"], totals["awaiting_ruling"])


def answered_by(user: User, campaign: Campaign) -> int:
    return campaign.assignments.filter(user=user, standing__in=[Standing.COUNTED, Standing.LATE]).count()
