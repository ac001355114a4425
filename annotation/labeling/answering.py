"""Writing answers. This is where overlap is enforced, whatever the leases say."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import ConflictError, RefusalError
from annotation.labeling import leases
from annotation.labeling.kinds import KINDS
from annotation.labeling.models import (
    Answer,
    Assignment,
    Basis,
    Campaign,
    CampaignState,
    Item,
    Move,
    Purpose,
    Standing,
)
from annotation.labeling.progress import counting
from annotation.labeling.queue import rewind
from annotation.labeling.verdicts import settle
from annotation.prepared import insert, prepared, save
from annotation.projects.models import User

SLIP = timedelta(minutes=2)
_STANDINGS = {Move.ANSWER: Standing.COUNTED, Move.SKIP: Standing.SKIPPED, Move.UNDO: Standing.UNDONE}


@dataclass(frozen=True)
class Submission:
    key: str
    item: int
    revision: int = 0  # the one that the person was looking at
    move: str = Move.ANSWER
    label: str = ""
    marked: Sequence[int] = ()
    read: Sequence[date] = ()
    skip_reason: str = ""
    note: str = ""
    flag: bool = False
    guideline_version: int | None = None
    seconds: float | None = None


@prepared
def _served(item: int, user: int, key: str) -> QuerySet[Item]:
    """Both answers are nearly always no, and asking along saves two trips to the database."""
    return Item.objects.filter(pk=item, shown__isnull=False).annotate(
        key_is_used=Exists(Answer.objects.filter(user=user, key=key)),
        is_assigned=Exists(Assignment.objects.filter(item=item, user=user)),
    )


@prepared
def assignments_of(user: int, items: list[int]) -> QuerySet[Assignment]:
    return Assignment.objects.filter(item__in=items, user=user).select_related("latest")


def submit(user: User, campaign: Campaign, submission: Submission, *, reviewer: bool = False) -> dict[str, Any]:
    """Store one revision and return its receipt. Sending the same key again gives the same receipt.

    Call in the campaign's turn. A refusal comes before any write, so the turn can go on after it.
    """
    item = next(iter(_served(submission.item, user.pk, submission.key)), None)
    if item is None or item.campaign_id != campaign.pk:
        raise RefusalError(_("The queue has not served this item."), "unknown_item")
    item.campaign = campaign
    if item.key_is_used:
        earlier = Answer.objects.get(user=user, key=submission.key)
        if (earlier.item_id, earlier.revision) != (item.pk, submission.revision + 1) or not _same(earlier, submission):
            raise ConflictError("This key was used for another answer.", "key_reused")
        return _receipt(item, earlier)
    (assignment,) = (
        assignments_of(user.pk, [item.pk])
        if item.is_assigned
        else [Assignment(campaign=campaign, item=item, user=user)]
    )
    if submission.revision != (assignment.latest.revision if assignment.latest else 0):
        raise ConflictError(_("You have answered this item in another tab or window since it was loaded."), "stale")
    answer = _compose(user, item, submission)
    # Reports and exports show a reviewer the others' answers, so theirs is independent only while a slip is fresh.
    if reviewer and assignment.independent and item.answer_count > 1:
        assignment.informed |= timezone.now() - assignment.independent.created_at > SLIP
    recalled = item.second_round and assignment.informed and assignment.independent_id is not None
    closed_to_them = campaign.state == CampaignState.CLOSED or item.basis == Basis.RULING or assignment.informed
    has_place = item.open or assignment.independent_id is not None
    answer.late = not recalled and (closed_to_them or (answer.move == Move.ANSWER and not has_place))
    insert(answer)
    _update_assignment(assignment, answer, recalled)
    leases.release(user, [item.pk])
    if campaign.state != CampaignState.CLOSED:
        with counting(item):
            settle(item)
    if assignment.standing == Standing.UNDONE and item.open:
        leases.hold(user, [item.pk])
        rewind(campaign, item.position)
    return _receipt(item, answer)


def _same(answer: Answer, submission: Submission) -> bool:
    return answer.move == submission.move and (answer.move != Move.ANSWER or answer.label == submission.label)


def _compose(user: User, item: Item, submission: Submission) -> Answer:
    kind, shown = KINDS[item.campaign.kind], dict(item.shown or {})
    # A timeline is too long to copy. What matters is which of its days were opened.
    if days := dict(shown.pop("days", [])):
        shown["read"] = sorted(days.keys() & {day.isoformat() for day in submission.read})
    newest = item.campaign.guideline_version
    answer = Answer(
        item=item,
        user=user,
        revision=submission.revision + 1,
        key=submission.key,
        move=submission.move,
        note=submission.note,
        flag=submission.flag,
        shown=shown,
        suggestion=shown["suggestions"][0]["label"] if shown["suggestions"] else "",
        guideline_version=min(submission.guideline_version or newest, newest),
        seconds=submission.seconds,
    )
    if answer.move == Move.ANSWER:
        kind.check_label(item, submission.label)
        answer.label, answer.marked = submission.label, kind.check_marks(item, submission.label, submission.marked)
    elif answer.move == Move.SKIP:
        if not submission.skip_reason:
            raise RefusalError("A skip needs a reason.")
        answer.skip_reason = submission.skip_reason
    return answer


def _update_assignment(assignment: Assignment, answer: Answer, recalled: bool) -> None:
    assignment.latest, item = answer, answer.item
    if recalled:
        assignment.second = None if answer.move == Move.UNDO else answer
    elif not answer.late:
        if assignment.independent_id is None and item.campaign.adaptive and item.purpose == Purpose.REGULAR:
            asked_anyway = item.assignments.filter(independent__isnull=False, tiebreak=False).count()
            assignment.tiebreak = asked_anyway >= item.campaign.first_wanted(item.audit)
        assignment.standing = _STANDINGS[Move(answer.move)]
        assignment.independent = answer if answer.move == Move.ANSWER else None
        assignment.informed = answer.move == Move.ANSWER and item.purpose == Purpose.PRACTICE
    elif assignment.independent_id is None:
        assignment.standing = Standing.LATE
    save(assignment)


def _receipt(item: Item, answer: Answer) -> dict[str, Any]:
    gets_feedback = item.purpose == Purpose.PRACTICE and answer.move == Move.ANSWER
    feedback = {"correct": answer.label == item.gold, "label": item.gold, "note": item.gold_note}
    return {
        "key": answer.key,
        "item": item.pk,
        "revision": answer.revision,
        "late": answer.late,
        "feedback": feedback if gets_feedback else None,
    }
