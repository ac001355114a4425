"""What adjudicators do: look at everyone's answers, rule, and set gold."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotation.errors import ConflictError
from annotation.labeling.kinds import KINDS
from annotation.labeling.leases import release
from annotation.labeling.models import Assignment, Basis, Campaign, Item, Outcome, Purpose, Standing
from annotation.labeling.progress import counting
from annotation.labeling.queue import left_for, rewind
from annotation.labeling.serving import freeze
from annotation.labeling.verdicts import set_verdict, settle
from annotation.projects.models import Action, User, record

NEEDS_RULING = Q(outcome=Outcome.DISPUTED) | Q(flagged=True)


def awaiting_ruling(campaign: Campaign) -> QuerySet[Item]:
    return campaign.items.filter(NEEDS_RULING, purpose=Purpose.REGULAR).order_by("position")


def could_still_answer(user: User, item: Item) -> bool:
    return left_for(user, Item.objects.filter(pk=item.pk)).exists()


def reveal(user: User, item: Item) -> None:
    """Note that the person sees the others' answers. From now on nothing they say on this item is independent."""
    with item.campaign.turn():
        _reveal(user, item)


def _reveal(user: User, item: Item) -> None:
    item.refresh_from_db(fields=["shown"])
    if item.shown is None and not item.entity.indexed:
        raise ConflictError(_("The posts for this name are still being searched. Try again in a moment."), "busy")
    freeze(item)
    assignment, _new = Assignment.objects.get_or_create(
        item=item, user=user, defaults={"campaign": item.campaign, "standing": Standing.RECUSED}
    )
    if assignment.standing == Standing.UNDONE:
        assignment.standing = Standing.RECUSED
    # Someone who works alone sees nothing here but their own answer.
    assignment.informed |= not (assignment.independent_id and item.campaign.overlap == 1 and not item.gold)
    assignment.save()
    release(user, [item.pk])


@transaction.atomic
def rule(user: User, item: Item, label: str, note: str = "") -> None:
    """Settle the item, or drop it with an empty label. The answers stay as they are."""
    campaign = item.campaign
    reveal(user, item)
    item = campaign.items.get(pk=item.pk)
    if item.purpose != Purpose.REGULAR:
        raise ConflictError(_("A gold item takes no ruling. Change its gold answer instead."), "gold")
    apply_ruling(user, item, label, note)
    record(campaign.project, user, Action.RULED, item.entity.name, campaign=campaign, label=label)


def apply_ruling(user: User, item: Item, label: str, note: str) -> None:
    if label:
        KINDS[item.campaign.kind].check_label(item, label)
    item.rulings.create(user=user, label=label, note=note)
    with counting(item):
        set_verdict(item, Outcome.SETTLED if label else Outcome.DROPPED, label, Basis.RULING)
        settle(item)


@transaction.atomic
def set_gold(user: User, item: Item, purpose: str, label: str = "", note: str = "") -> None:
    campaign = item.campaign
    campaign.lock_unless_closed()
    reveal(user, item)
    item = campaign.items.get(pk=item.pk)
    # Choosing gold after seeing the answers would let a team drop its disagreements from kappa.
    if purpose != item.purpose and (item.answer_count or item.basis):
        raise ConflictError(_("An item that has answers or a ruling cannot change its purpose."), "answered")
    if purpose == Purpose.REGULAR:
        label = note = ""
        rewind(campaign, item.position)
    else:
        KINDS[campaign.kind].check_label(item, label)
        item.outcome = Outcome.PENDING
    item.purpose, item.gold, item.gold_note = purpose, label, note
    item.save(update_fields=["purpose", "gold", "gold_note", "outcome"])
    record(campaign.project, user, Action.GOLD_SET, item.entity.name, campaign=campaign, purpose=purpose, label=label)
