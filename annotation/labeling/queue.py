"""The one queue. It hands out items under leases, so that no more people work on an item than it needs."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.labeling.kinds import KINDS
from annotation.labeling.models import (
    Assignment,
    Campaign,
    CampaignState,
    Item,
    KindName,
    Lease,
    Purpose,
    Seat,
    Standing,
)
from annotation.labeling.serving import freeze
from annotation.projects.models import User

LEASE_LIMIT = 20
CHECK_SHARE = 0.1


@dataclass(frozen=True)
class Hand:
    held: list[int]
    dealt: list[Item]  # those of `held` that the client does not have yet


def lease_end() -> datetime:
    return timezone.now() + timedelta(minutes=settings.LEASE_MINUTES)


def left_for(user: User, items: QuerySet[Item]) -> QuerySet[Item]:
    """The open items that the person has not dealt with."""
    done = Assignment.objects.filter(item=OuterRef("pk"), user=user).exclude(standing=Standing.UNDONE)
    return items.filter(~Exists(done), open=True)


def recalled_for(user: User, campaign: Campaign) -> QuerySet[Item]:
    """The items on which the person's second-round answer is still missing."""
    if not KINDS[campaign.kind].has_second_round:
        return Item.objects.none()
    mine = {"assignments__user": user, "assignments__independent__isnull": False, "assignments__second": None}
    return campaign.items.filter(second_round=True, **mine).order_by("position")


def _available(user: User, campaign: Campaign, items: QuerySet[Item]) -> QuerySet[Item]:
    others = Lease.objects.filter(item=OuterRef("pk"), expires_at__gt=timezone.now()).exclude(user=user)
    leased = Subquery(others.values("item").annotate(count=Count("pk")).values("count"))
    items = items.alias(taken=F("answer_count") + Coalesce(leased, 0)).filter(
        Q(taken__lt=F("wanted")) | ~Q(purpose=Purpose.REGULAR),
        # While a name is being searched for again, its posts are incomplete.
        Q(entity__indexed=True) | Q(shown__isnull=False),
    )
    if campaign.kind == KindName.FIRST_DAY:
        return items
    # A homograph's posts give away its first day, so that question comes first.
    first_days = Item.objects.filter(entity=OuterRef("entity"), campaign__kind=KindName.FIRST_DAY)
    unanswered = left_for(user, first_days.exclude(campaign__state=CampaignState.CLOSED))
    return items.filter(Q(entity__homograph=False) | ~Exists(unanswered))


@transaction.atomic
def deal(user: User, campaign: Campaign, count: int, have: Collection[int] = ()) -> Hand:
    """Bring the person's leases to `count`, renewing those they hold. A count of 0 gives all back."""
    campaign.lock()
    leases = Lease.objects.filter(user=user, item__campaign=campaign)
    leased = list(leases.order_by("pk").values_list("item", flat=True))
    wanted = list(dict.fromkeys([*have, *leased]))
    held: list[int] = []
    if count and campaign.state == CampaignState.OPEN:
        seat, _ = Seat.objects.get_or_create(campaign=campaign, user=user)
        if wanted:
            served = Item.objects.filter(pk__in=wanted, shown__isnull=False)
            kept = dict(_available(user, campaign, left_for(user, served)).values_list("pk", "campaign"))
            kept |= dict(recalled_for(user, campaign).filter(pk__in=wanted).values_list("pk", "campaign"))
            held = [item for item in wanted if kept.get(item) == campaign.pk][:count]
        if len(held) < count:
            held += _pick(seat, user, campaign, count - len(held), held)
        # The second round starts when the first is over, so a slip in the first can still be undone.
        if not held and (held := list(recalled_for(user, campaign).values_list("pk", flat=True)[:count])):
            Assignment.objects.filter(user=user, item__in=held).update(informed=True)
    if given_up := set(leased) - set(held):
        Lease.objects.filter(user=user, item__in=given_up).delete()
    Lease.objects.bulk_create(
        [Lease(item_id=item, user=user, expires_at=lease_end()) for item in held],
        update_conflicts=True,
        unique_fields=["item", "user"],
        update_fields=["expires_at"],
    )
    new = [item for item in held if item not in have]
    loaded = Item.objects.select_related("entity__prediction").in_bulk(new)
    for item in loaded.values():
        item.campaign, item.entity.project = campaign, campaign.project
        freeze(item)
    return Hand(held, [loaded[item] for item in new])


def _pick(seat: Seat, user: User, campaign: Campaign, count: int, held: list[int]) -> list[int]:
    """Practice comes first. After it, about one item in ten is a hidden check, while there are any."""

    def left(purpose: Purpose) -> QuerySet[Item]:
        return left_for(user, campaign.items.filter(purpose=purpose)).order_by("position")

    def take(items: QuerySet[Item]) -> list[int]:
        return list(_available(user, campaign, items.exclude(pk__in=held)).values_list("pk", flat=True)[:count])

    # The cursor saves someone who is far ahead of the others from stepping over all their own answers.
    regular = left(Purpose.REGULAR).filter(position__gte=seat.cursor)
    first_left = regular.values_list("position", flat=True).first()
    if first_left is not None:
        seat.cursor = first_left
    items = [] if first_left is None else take(regular.filter(position__gte=first_left))
    has_gold = campaign.items.filter(purpose__in=[Purpose.PRACTICE, Purpose.CHECK]).exists()
    picked, checks = (take(left(Purpose.PRACTICE)), take(left(Purpose.CHECK))) if has_gold else ([], [])
    while len(picked) < count and (items or checks):
        check_is_due = random.Random(f"{seat.pk} {seat.served + len(picked)}").random() < CHECK_SHARE
        picked.append((checks if checks and (check_is_due or not items) else items).pop(0))
    seat.served += len(picked)
    seat.save(update_fields=["cursor", "served"])
    return picked


def rewind(campaign: Campaign, position: int = 0) -> None:
    """Call when an item at `position` takes answers again."""
    campaign.seats.filter(cursor__gt=position).update(cursor=position)
