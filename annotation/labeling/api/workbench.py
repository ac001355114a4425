"""The routes that an annotator uses. None of them returns anything about another person."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import AuthenticationFailed, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error

from annotation.corpus.api import TimelinePageSerializer, TimelineQuery
from annotation.corpus.reading import page_of_posts
from annotation.errors import RefusalError
from annotation.labeling.answering import Submission, assignments_of, submit
from annotation.labeling.api import messages
from annotation.labeling.api.campaigns import CampaignView
from annotation.labeling.models import Campaign, Item
from annotation.labeling.queue import deal, left_for
from annotation.labeling.serving import present_item
from annotation.projects.models import Role
from annotation.rest import Paging, read_body, read_query

# Making a serializer copies all its fields, which takes longer than storing an answer. Validating leaves it as it is.
_TURN, _SUBMISSION = messages.TurnSerializer(), messages.SubmissionSerializer()


class WorkbenchView(CampaignView):
    write_role = Role.ANNOTATOR

    def served_item(self, campaign: int, key: int) -> Item:
        """An item that the queue has given to this person."""
        item, user = self.item(campaign, key), self.member.user
        if not (item.leases.filter(user=user).exists() or item.assignments.filter(user=user).exists()):
            raise Http404
        return item

    def submit(self, campaign: Campaign, values: dict[str, Any]) -> dict[str, Any]:
        return submit(self.member.user, campaign, Submission(**values), reviewer=self.member.is_reviewer)

    def present(self, items: list[Item]) -> list[dict[str, Any]]:
        assignments = assignments_of(self.member.user.pk, [item.pk for item in items])
        own = {assignment.item_id: assignment for assignment in assignments}
        return [present_item(item, own.get(item.pk)) for item in items]


class Queue(WorkbenchView):
    @extend_schema(request=messages.TurnSerializer, responses=messages.HandSerializer)
    def post(self, request: Request, campaign: int) -> Response:
        """Hand in answers and lease the next items, in one round trip."""
        found, user = self.campaign(campaign), self.member.user
        turn = _TURN.run_validation(request.data)
        # A tab left open must not send its answers under the name of whoever logged in next.
        if turn.get("username", user.username) != user.username:
            raise AuthenticationFailed("Someone else is logged in.")
        with found.turn():
            receipts = [self._receipt(found, answer) for answer in turn["answers"]]
            hand = deal(user, found, turn["count"], turn["have"])
        return Response(
            {
                "receipts": receipts,
                "items": self.present(hand.dealt),
                "held": hand.held,
                "state": found.state,
                "guideline_version": found.guideline_version,
                "waiting": bool(turn["count"]) and not hand.held and left_for(user, found.items.all()).exists(),
            }
        )

    def _receipt(self, campaign: Campaign, answer: dict[str, Any]) -> dict[str, Any]:
        """One refused answer must not hold up those behind it."""
        try:
            return self.submit(campaign, _SUBMISSION.run_validation(answer))
        except ValidationError as invalid:
            fields = as_serializer_error(invalid)
            error = {"code": "invalid", "message": " ".join(f"{field}: {errors}" for field, errors in fields.items())}
        except RefusalError as refusal:
            error = {"code": refusal.code, "message": str(refusal)}
        return {"key": answer.get("key"), "item": answer.get("item"), "error": error}


class LatestFirst(Paging):
    ordering = "-latest_id"
    page_size = 30


class OwnAnswers(WorkbenchView):
    serializer_class = messages.OwnAnswerSerializer
    pagination_class = LatestFirst

    @extend_schema(responses=messages.OwnAnswerSerializer(many=True))
    def get(self, request: Request, campaign: int) -> Response:
        """Your own answers, the latest first."""
        read_query(request)
        own = self.campaign(campaign).assignments.filter(user=self.member.user, latest__isnull=False)
        return self.page_of(own.select_related("item__entity", "latest").defer("item__shown", "latest__shown"))

    @extend_schema(request=messages.SubmissionSerializer, responses=messages.ReceiptSerializer)
    def post(self, request: Request, campaign: int) -> Response:
        """Answer, skip or undo. Each adds a revision."""
        found, values = self.campaign(campaign), read_body(request, messages.SubmissionSerializer)
        with found.turn():
            return Response(self.submit(found, values))


class OwnItem(WorkbenchView):
    @extend_schema(responses=messages.ServedItemSerializer)
    def get(self, request: Request, campaign: int, item: int) -> Response:
        """An item that you hold or have answered, with your latest revision."""
        return Response(self.present([self.served_item(campaign, item)])[0])


class ItemPosts(WorkbenchView):
    @extend_schema(parameters=[TimelineQuery], responses=TimelinePageSerializer)
    def get(self, request: Request, campaign: int, item: int) -> Response:
        """A first-day item's posts, by day or by search."""
        # No lease is needed: someone whose lease has run out may still be reading.
        found = self.item(campaign, item)
        if found.shown is None:
            raise Http404
        return Response(page_of_posts(found.timeline.all(), found.shown["names"], **read_query(request, TimelineQuery)))
