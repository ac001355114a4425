from django.db import transaction
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.api import ShownPostSerializer
from annotation.corpus.tree import tree_of
from annotation.entities.api import EntitySerializer
from annotation.entities.sheets import not_open_to
from annotation.errors import ConflictError
from annotation.labeling.campaigns import extend
from annotation.labeling.desk import decide
from annotation.labeling.models import KindName
from annotation.labeling.views.campaigns import campaign_or_404
from annotation.projects.access import ProjectAPIView
from annotation.projects.invitations import absolute
from annotation.projects.models import Role
from annotation.radar import watching
from annotation.radar.entries import digest, entries
from annotation.radar.filters import RadarFilter
from annotation.radar.models import SavedFilter
from annotation.rest import NewestFirst, filters_in, read_body, read_query

_FILTERS = [OpenApiParameter(name, str) for name in RadarFilter.base_fields]


class EntrySerializer(EntitySerializer):
    best_post = ShownPostSerializer(allow_null=True)

    class Meta(EntitySerializer.Meta):
        fields = [*EntitySerializer.Meta.fields, "best_post"]


class DecisionSerializer(serializers.Serializer):
    """An empty label takes the earlier decision back."""

    emerging = serializers.CharField(required=False, allow_blank=True, help_text="emerging or not_emerging")
    type = serializers.CharField(required=False, allow_blank=True)
    campaign = serializers.IntegerField(required=False, help_text="Add the entity to this campaign.")


class SavedFilterSerializer(serializers.ModelSerializer):
    query = serializers.CharField(allow_blank=True, max_length=2000, help_text="Such as type=Film&period=week.")

    class Meta:
        model = SavedFilter
        fields = ["id", "name", "query"]


class RadarView(ProjectAPIView):
    read_role = write_role = Role.ANNOTATOR

    def chosen(self, request: Request) -> RadarFilter:
        return RadarFilter(self.member, {"period": "all", **filters_in(request)}).strictly()


class Radar(RadarView):
    pagination_class = NewestFirst

    @extend_schema(operation_id="radar_list", parameters=_FILTERS, responses=EntrySerializer(many=True))
    def get(self, request: Request) -> Response:
        listed = entries(self.member, self.paginate_queryset(self.chosen(request).entities()) or [])
        return self.get_paginated_response(
            [{"id": entry.entity.pk, **entry.sheet.as_row(), "best_post": entry.post} for entry in listed]
        )


class Digest(RadarView):
    @extend_schema(parameters=_FILTERS, responses=inline_serializer("Digest", {"text": serializers.CharField()}))
    def get(self, request: Request) -> Response:
        """The 40 highest scores, as plain text."""
        listed = entries(self.member, list(self.chosen(request).entities()[:40]))
        return Response({"text": digest(listed, tree_of(self.project))})


class Decision(RadarView):
    write_role = Role.ADJUDICATOR

    @extend_schema(request=DecisionSerializer, responses={204: None})
    @transaction.atomic
    def post(self, request: Request, entity: int) -> Response:
        """Confirm, dismiss or retype an entity, which gives it a verdict at once, or send it to a campaign."""
        found = get_object_or_404(self.project.entities.current(), pk=entity)
        only, values = self.project.entities.filter(pk=entity), read_body(request, DecisionSerializer)
        for kind in (KindName.EMERGING, KindName.TYPE):
            if kind in values:
                if not not_open_to(self.member, only).exists():
                    raise ConflictError(
                        _("An item about this entity is open to you. Answer it in its campaign."), "open"
                    )
                decide(self.member, kind, {found: values[kind]})
        if "campaign" in values and not extend(
            self.member.user, campaign_or_404(self.member, values["campaign"]), only
        ):
            raise ConflictError(_("The campaign has this entity already, or its question does not apply."), "unfit")
        return Response(status=204)


class SavedFilters(RadarView):
    serializer_class = SavedFilterSerializer

    @extend_schema(responses=SavedFilterSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(watching.watcher_of(self.member).filters.all())

    @extend_schema(responses={201: SavedFilterSerializer})
    def post(self, request: Request) -> Response:
        values = read_body(request, SavedFilterSerializer)
        query = RadarFilter(self.member, QueryDict(values["query"]).dict()).strictly().data
        return self.one(watching.save_filter(self.member, values["name"], query), 201)


class SavedFilterDetail(RadarView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, saved: int) -> Response:
        get_object_or_404(watching.watcher_of(self.member).filters, pk=saved).delete()
        return Response(status=204)


class Feed(RadarView):
    @extend_schema(request=None, responses=inline_serializer("Feed", {"address": serializers.URLField()}))
    def post(self, request: Request) -> Response:
        """Make a secret address for the Atom feed. Your earlier one stops working."""
        return Response({"address": absolute(request, watching.new_feed_path(self.member))})


urlpatterns = [
    path("radar/", Radar.as_view(), name="radar"),
    path("radar/digest/", Digest.as_view()),
    path("radar/feed/", Feed.as_view()),
    path("radar/filters/", SavedFilters.as_view()),
    path("radar/filters/<int:saved>/", SavedFilterDetail.as_view()),
    path("radar/<int:entity>/", Decision.as_view()),
]
