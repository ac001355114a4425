from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.api import TimelinePageSerializer, TimelineQuery
from annotation.corpus.entities import ALIAS_LIMIT, add_entity, change_entity
from annotation.corpus.models import Entity
from annotation.corpus.reading import page_of_posts
from annotation.entities import merging
from annotation.entities.filters import EntityFilter
from annotation.entities.sheets import ROW_FIELDS, sheets
from annotation.errors import RefusalError
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import filters_in, read_body, read_query

FILTERS = [name for name in EntityFilter.base_fields if name != "sort"]


class EntityInput(serializers.ModelSerializer):
    aliases = serializers.ListField(child=serializers.CharField(), max_length=ALIAS_LIMIT, required=False)

    class Meta:
        model = Entity
        fields = ["name", "aliases", "homograph", "description", "as_of", "emerging", "type", "first_day"]


class EntitySerializer(EntityInput):
    """Describes `Sheet.as_row`."""

    description = serializers.CharField(allow_null=True)
    type = serializers.CharField(allow_null=True, help_text="Curated, like `emerging` and `first_day`.")
    cutoff = serializers.DateField(allow_null=True)
    posts = serializers.IntegerField()
    discovered_on = serializers.DateField(allow_null=True, help_text="The day on which it came onto the radar.")
    rising = serializers.BooleanField()
    knowledge_base = serializers.CharField(allow_null=True, help_text="known, namesake or missing")
    knowledge_base_title = serializers.CharField(allow_null=True)
    verdicts = serializers.DictField(child=serializers.CharField(), help_text="The latest verdict of each kind.")
    emerging_score = serializers.FloatField(allow_null=True)
    types = serializers.ListField(child=serializers.DictField(), help_text='[{"type", "p"}], best first.')
    best_type = serializers.CharField(
        allow_null=True, help_text="The first type, or its coarse type if that is unsure."
    )
    first_days = serializers.ListField(child=serializers.DictField(), help_text='[{"day", "p"}], best first.')

    class Meta:
        model = Entity
        fields = ["id", *ROW_FIELDS]


class MergeInput(serializers.Serializer):
    into = serializers.IntegerField()


class SplitInput(serializers.Serializer):
    aliases = serializers.ListField(child=serializers.CharField(), max_length=ALIAS_LIMIT)


class EntityView(ProjectAPIView):
    read_role = Role.ANNOTATOR
    serializer_class = EntitySerializer

    def entity(self, key: int) -> Entity:
        return get_object_or_404(self.project.entities.current(), pk=key)

    def rows(self, entities: Sequence[Entity]) -> list[dict[str, Any]]:
        return [{"id": sheet.entity.pk, **sheet.as_row()} for sheet in sheets(self.project, entities, self.member)]


class Entities(EntityView):
    @extend_schema(
        operation_id="entities_list",
        parameters=[OpenApiParameter(name, str) for name in FILTERS],
        responses=EntitySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        filters = filters_in(request)
        if "sort" in filters:
            raise RefusalError("The API lists entities in the order of their ids.")
        found = EntityFilter(self.member, filters).strictly().entities().select_related("prediction")
        return self.get_paginated_response(self.rows(self.paginate_queryset(found) or []))

    @extend_schema(request=EntityInput, responses={201: EntitySerializer})
    def post(self, request: Request) -> Response:
        """Add a name. A worker then finds its posts and predicts its type."""
        return Response(self.rows([add_entity(self.member, **read_body(request, EntityInput))])[0], status=201)


class EntityDetail(EntityView):
    def get(self, request: Request, entity: int) -> Response:
        return Response(self.rows([self.entity(entity)])[0])

    @extend_schema(request=EntityInput)
    def patch(self, request: Request, entity: int) -> Response:
        changed = change_entity(self.member, self.entity(entity), **read_body(request, EntityInput, partial=True))
        return Response(self.rows([changed])[0])


class EntityDays(EntityView):
    pagination_class = None

    @extend_schema(
        responses=inline_serializer(
            "Day", {"day": serializers.DateField(), "posts": serializers.IntegerField()}, many=True
        )
    )
    def get(self, request: Request, entity: int) -> Response:
        return Response(self.entity(entity).days.order_by("day").values("day", "posts"))


class EntityPosts(EntityView):
    @extend_schema(parameters=[TimelineQuery], responses=TimelinePageSerializer)
    def get(self, request: Request, entity: int) -> Response:
        found = self.entity(entity)
        return Response(page_of_posts(found.mentions.all(), found.names, **read_query(request, TimelineQuery)))


class Merge(EntityView):
    @extend_schema(request=MergeInput)
    def post(self, request: Request, entity: int) -> Response:
        merged = merging.merge(self.member, self.entity(entity), self.entity(read_body(request, MergeInput)["into"]))
        return Response(self.rows([merged])[0])


class Split(EntityView):
    @extend_schema(request=SplitInput)
    def post(self, request: Request, entity: int) -> Response:
        """Returns the entity that the aliases become."""
        parted = merging.split(self.member, self.entity(entity), read_body(request, SplitInput)["aliases"])
        return Response(self.rows([parted])[0])


urlpatterns = [
    path("entities/", Entities.as_view()),
    path("entities/<int:entity>/", EntityDetail.as_view()),
    path("entities/<int:entity>/days/", EntityDays.as_view()),
    path("entities/<int:entity>/posts/", EntityPosts.as_view(), name="entity_posts"),
    path("entities/<int:entity>/merge/", Merge.as_view()),
    path("entities/<int:entity>/split/", Split.as_view()),
]
