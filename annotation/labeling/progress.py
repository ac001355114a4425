"""A campaign's totals. Answers and rulings keep them up to date; after any other change they are counted anew."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Count

from annotation.labeling.models import Campaign, Item, Outcome, Progress, Purpose, Standing
from annotation.projects.models import User
from annotation.statements import write

TOTALS = ("items", "answers", "answers_wanted", "settled", "awaiting_ruling")
_FACTS = ("outcome", "flagged", "answer_count", "wanted")
_ADD = ", ".join(f"{total} = {total} + %s" for total in TOTALS)


def _share(outcome: str, flagged: bool, answers: int, wanted: int) -> tuple[int, ...]:
    """What one item adds to each of the totals."""
    return 1, answers, wanted, outcome == Outcome.SETTLED, outcome == Outcome.DISPUTED or flagged


def progress_of(campaign: Campaign) -> Progress:
    if stored := Progress.objects.filter(campaign=campaign).first():
        return stored
    with campaign.turn():
        totals: Counter[str] = Counter()
        regular = campaign.items.filter(purpose=Purpose.REGULAR)
        for *facts, items in regular.values_list(*_FACTS).annotate(items=Count("*")):
            totals.update({total: part * items for total, part in zip(TOTALS, _share(*facts), strict=True)})
        return Progress.objects.update_or_create(campaign=campaign, defaults=dict(totals))[0]


@contextmanager
def counting(item: Item) -> Iterator[None]:
    """Add what the block does to the item to its campaign's totals."""
    before = _share(*(getattr(item, fact) for fact in _FACTS))
    yield
    after = _share(*(getattr(item, fact) for fact in _FACTS))
    if after != before and item.purpose == Purpose.REGULAR:
        changes = (new - old for new, old in zip(after, before, strict=True))
        write(f"UPDATE {Progress._meta.db_table} SET {_ADD} WHERE campaign_id = %s", *changes, item.campaign_id)


def answered_by(user: User, campaign: Campaign) -> int:
    return campaign.assignments.filter(user=user, standing__in=[Standing.COUNTED, Standing.LATE]).count()
