from django.urls import path
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.forms import LARGEST_INTEGER
from annotation.loop import bulk
from annotation.loop.doubts import describe, doubted_items
from annotation.loop.summary import summary_of
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import NewestFirst, read_body, read_query


def _entities() -> serializers.ListField:
    key = serializers.IntegerField(min_value=1, max_value=LARGEST_INTEGER)
    return serializers.ListField(child=key, default=list, max_length=200)


def _objects(fields: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.DictField(), help_text=fields)


class LoopSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="The one that serves; 0 is the cold start.")
    new_verdicts = serializers.IntegerField()
    retrain_after = serializers.IntegerField()
    questions = _objects("On the audit entities: kind, accuracy, curve, advice, doubling.")
    calibration = _objects("On the validation split: p, value, low, high, n.")
    per_type = _objects("On the validation split: type, value, low, high, n.")
    rounds = _objects("Newest first: version, created_at, labels, promoted, reason, validation, audit.")


class DoubtSerializer(serializers.Serializer):
    item = serializers.IntegerField()
    campaign = serializers.IntegerField()
    kind = serializers.CharField()
    name = serializers.CharField()
    verdict = serializers.CharField()
    predicted = serializers.CharField()
    p = serializers.FloatField()


class OfferQuery(serializers.Serializer):
    type = serializers.CharField(default="", help_text="List the next page of this type.")


class OfferSerializer(serializers.Serializer):
    threshold = serializers.FloatField(allow_null=True)
    precision = serializers.DictField(allow_null=True, help_text="value, low, high, n")
    types = serializers.DictField(child=serializers.IntegerField(), help_text="How many entities each has to review.")
    entities = _objects("id, name, p, post")


class BulkReviewInput(serializers.Serializer):
    type = serializers.CharField()
    kept = _entities()
    struck = _entities()


class BulkUndoInput(serializers.Serializer):
    entities = _entities()


class Loop(ProjectAPIView):
    @extend_schema(responses=LoopSerializer)
    def get(self, request: Request) -> Response:
        """Learning curves, calibration, accuracy per type and what each training changed."""
        read_query(request)
        return Response(summary_of(self.project))


class Doubts(ProjectAPIView):
    pagination_class = NewestFirst

    @extend_schema(responses=DoubtSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Verdicts that the model strongly doubts. A ruling on the item takes it off the list."""
        read_query(request)
        items = self.paginate_queryset(doubted_items(self.member)) or []
        return self.get_paginated_response(list(map(describe, items)))


class BulkReview(ProjectAPIView):
    write_role = Role.ADJUDICATOR

    @extend_schema(parameters=[OfferQuery], responses=OfferSerializer)
    def get(self, request: Request) -> Response:
        """The entities whose predicted type is sure enough to be reviewed in bulk."""
        type_name, offered = read_query(request, OfferQuery)["type"], bulk.offer(self.member)
        return Response(
            {
                "threshold": offered.threshold,
                "precision": offered.precision and vars(offered.precision),
                "types": {name: len(entities) for name, entities in offered.entities.items()},
                "entities": bulk.page_of(offered, type_name),
            }
        )

    @extend_schema(
        request=BulkReviewInput,
        responses=inline_serializer("BulkOutcome", {name: _entities() for name in ("kept", "struck", "skipped")}),
    )
    def post(self, request: Request) -> Response:
        """The kept entities get the type as a verdict. The struck ones are not offered under it again."""
        values = read_body(request, BulkReviewInput)
        return Response(bulk.review(self.member, values["type"], values["kept"], values["struck"]))


class BulkUndo(ProjectAPIView):
    write_role = Role.ADJUDICATOR

    @extend_schema(request=BulkUndoInput, responses={204: None})
    def post(self, request: Request) -> Response:
        """Take back your own reviews of these entities."""
        bulk.take_back(self.member, read_body(request, BulkUndoInput)["entities"])
        return Response(status=204)


urlpatterns = [
    path("loop/", Loop.as_view()),
    path("loop/doubts/", Doubts.as_view()),
    path("loop/bulk/", BulkReview.as_view()),
    path("loop/bulk/undo/", BulkUndo.as_view()),
]
