from collections import Counter
from dataclasses import dataclass, fields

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
    groups = regular.values_list("outcome", "flagged", "answer_count", "wanted").annotate(n=Count("*"))
    for outcome, flagged, answers, wanted, items in groups:
        totals.update(
            items=items,
            answers=answers * items,
            answers_wanted=wanted * items,
            settled=items * (outcome == Outcome.SETTLED),
            awaiting_ruling=items * (outcome == Outcome.DISPUTED or flagged),
        )
    return Progress(*(totals[field.name] for field in fields(Progress)))


def answered_by(user: User, campaign: Campaign) -> int:
    return campaign.assignments.filter(user=user, standing__in=[Standing.COUNTED, Standing.LATE]).count()
