"""The one queue. It hands out items under leases, so that no more people work on an item than it needs."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.corpus.models import Entity
from annotation.labeling import leases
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
from annotation.planning import Probe
from annotation.prepared import prepared, save
from annotation.projects.models import User

LEASE_LIMIT = 20
CHECK_SHARE = 0.1

Keys = QuerySet[Any, Any]


@dataclass(frozen=True)
class Hand:
    held: list[int]
    dealt: list[Item]  # those of `held` that the client does not have yet


def left_for(user: User, items: QuerySet[Item]) -> QuerySet[Item]:
    """The open items that the person has not dealt with."""
    done = Assignment.objects.filter(item=OuterRef("pk"), user=user).exclude(standing=Standing.UNDONE)
    return items.filter(~Probe(done), open=True)


def _available(user: User, now: Any, kind: str, items: QuerySet[Item]) -> QuerySet[Item]:
    """Subqueries, unlike joins, leave the database no choice but to walk the items in order and stop early."""
    others = Lease.objects.filter(item=OuterRef("pk"), expires_at__gt=now).exclude(user=user)
    leased = Subquery(others.values("item").annotate(count=Count("pk")).values("count"))
    entity = Entity.objects.filter(pk=OuterRef("entity"))
    items = (
        left_for(user, items)
        .alias(
            free=F("wanted") - F("answer_count") - Coalesce(leased, 0),
            indexed=Subquery(entity.values("indexed")),
            homograph=Subquery(entity.values("homograph")),
        )
        # While a name is being searched for again, its posts are incomplete.
        .filter(Q(free__gt=0) | ~Q(purpose=Purpose.REGULAR), Q(shown__isnull=False) | Q(indexed=True))
    )
    if kind == KindName.FIRST_DAY:
        return items
    # A homograph's posts give away its first day, so that question comes first.
    first_days = Item.objects.filter(entity=OuterRef("entity"), campaign__kind=KindName.FIRST_DAY)
    unanswered = left_for(user, first_days.exclude(campaign__state=CampaignState.CLOSED))
    return items.filter(Q(homograph=False) | ~Probe(unanswered))


@prepared
def _leased(user: User, now: Any, campaign: Any, *, kind: str) -> Keys:
    """The person's leases, the oldest first: the item, the end, and the item again if they may keep it."""
    kept = _available(user, now, kind, Item.objects.filter(pk=OuterRef("item"))).values("pk")
    own = Lease.objects.filter(user=user).alias(
        campaign=Subquery(Item.objects.filter(pk=OuterRef("item")).values("campaign"))
    )
    return own.filter(campaign=campaign).order_by("pk").values_list("item", "expires_at", Subquery(kept))


@prepared
def _still_available(user: User, now: Any, items: list[int], *, kind: str) -> Keys:
    served = Item.objects.filter(pk__in=items, shown__isnull=False)
    return _available(user, now, kind, served).values_list("pk", "campaign")


@prepared
def _next_available(
    user: User, now: Any, campaign: Any, start: int, held: list[int], *, kind: str, purpose: Purpose, count: int
) -> Keys:
    items = Item.objects.filter(campaign=campaign, purpose=purpose, position__gte=start).exclude(pk__in=held)
    return _available(user, now, kind, items).order_by("position").values_list("pk")[:count]


@prepared
def _recalled(user: User, campaign: Any) -> Keys:
    mine = {"assignments__user": user, "assignments__independent__isnull": False, "assignments__second": None}
    return Item.objects.filter(campaign=campaign, second_round=True, **mine).order_by("position").values_list("pk")


@prepared
def _outlook(user: User, campaign: Any) -> Keys:
    """The person's seat, and where the first regular, practice and check items that are left for them stand."""

    def first_left(purpose: Purpose, start: Any = 0) -> Subquery:
        items = Item.objects.filter(campaign=campaign, purpose=purpose, position__gte=start)
        return Subquery(left_for(user, items).order_by("position").values("position")[:1])

    # The cursor saves someone who is far ahead of the others from stepping over all their own answers.
    firsts = first_left(Purpose.REGULAR, OuterRef("cursor")), first_left(Purpose.PRACTICE), first_left(Purpose.CHECK)
    return Seat.objects.filter(campaign=campaign, user=user).values_list("pk", "cursor", "served", *firsts)


@prepared
def _to_serve(items: list[int]) -> QuerySet[Item]:
    return Item.objects.filter(pk__in=items).select_related("entity__prediction")


def deal(user: User, campaign: Campaign, count: int, have: Collection[int] = ()) -> Hand:
    """Bring the person's leases to `count`, renewing those they hold. A count of 0 gives all back.

    Call in the campaign's turn.
    """
    rows = _leased(user.pk, timezone.now(), campaign.pk, kind=campaign.kind)
    leased, held = {item: end for item, end, _kept in rows}, []
    if count and campaign.state == CampaignState.OPEN:
        # The client may still have items whose leases it has lost.
        lost = _still_available(user.pk, timezone.now(), list(set(have) - leased.keys()), kind=campaign.kind)
        available = {kept for _item, _end, kept in rows} | {item for item, owner in lost if owner == campaign.pk}
        held = _choose(user, campaign, count, list(dict.fromkeys([*have, *leased])), available)
    leases.release(user, leased.keys() - held)
    leases.hold(user, [item for item in held if not leases.is_fresh(leased.get(item))])
    new = [item for item in held if item not in have]
    loaded = {item.pk: item for item in _to_serve(new)}
    for item in loaded.values():
        item.campaign, item.entity.project = campaign, campaign.project
        freeze(item)
    return Hand(held, [loaded[item] for item in new])


def _choose(user: User, campaign: Campaign, count: int, wanted: list[int], available: set[int]) -> list[int]:
    """Those of `wanted` that the person may keep, and then new ones."""
    # The items on which the person's second-round answer is still missing.
    recalled = [item for (item,) in _recalled(user.pk, campaign.pk)] if KINDS[campaign.kind].has_second_round else []
    held = [item for item in wanted if item in available or item in recalled][:count]
    if len(held) < count:
        held += _pick(user, campaign, count - len(held), held)
    # The second round starts when the first is over, so a slip in the first can still be undone.
    if not held and (held := recalled[:count]):
        Assignment.objects.filter(user=user, item__in=held).update(informed=True)
    return held


def _pick(user: User, campaign: Campaign, count: int, held: list[int]) -> list[int]:
    """Practice comes first. After it, about one item in ten is a hidden check, while there are any."""

    def take(purpose: Purpose, start: int | None) -> list[int]:
        if start is None:
            return []
        shape = {"kind": campaign.kind, "purpose": purpose, "count": count}
        return [item for (item,) in _next_available(user.pk, timezone.now(), campaign.pk, start, held, **shape)]

    while not (outlook := _outlook(user.pk, campaign.pk)):
        campaign.seats.create(user=user)
    ((seat, cursor, served, regular, practice, check),) = outlook
    items, picked, checks = take(Purpose.REGULAR, regular), take(Purpose.PRACTICE, practice), take(Purpose.CHECK, check)
    while len(picked) < count and (items or checks):
        check_is_due = checks and random.Random(f"{seat} {served + len(picked)}").random() < CHECK_SHARE
        picked.append((checks if check_is_due or not items else items).pop(0))
    save(Seat(pk=seat, cursor=regular or cursor, served=served + len(picked)), "cursor", "served")
    return picked


def rewind(campaign: Campaign, position: int = 0) -> None:
    """Call when an item at `position` takes answers again."""
    campaign.seats.filter(cursor__gt=position).update(cursor=position)
