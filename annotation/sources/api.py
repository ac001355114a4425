from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.projects.access import ProjectAPIView
from annotation.rest import read_body, read_query
from annotation.sources.editing import SETTINGS, add_source, change_source, remove_source
from annotation.sources.models import Health, Source


class SourceSettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Source
        fields = [*SETTINGS, "active"]


class NewSourceSerializer(serializers.ModelSerializer):
    discover = serializers.BooleanField(default=True, help_text="Turn the project's search for new names on.")

    class Meta:
        model = Source
        fields = ["service", *SETTINGS, "active", "discover"]


class SourceSerializer(serializers.ModelSerializer):
    has_token = serializers.SerializerMethodField()
    health = serializers.ChoiceField(Health.choices)
    looks_disabled = serializers.BooleanField(help_text="A Mastodon timeline that has only ever been empty.")

    class Meta:
        model = Source
        exclude = ["project", "token", "cursor", "behind", "unanalysed"]

    def get_has_token(self, source: Source) -> bool:
        return bool(source.token)


class Sources(ProjectAPIView):
    serializer_class = SourceSerializer

    @extend_schema(operation_id="sources_list", responses=SourceSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.sources.all())

    @extend_schema(request=NewSourceSerializer, responses={201: SourceSerializer})
    def post(self, request: Request) -> Response:
        return self.one(add_source(self.member, **read_body(request, NewSourceSerializer)), 201)


class SourceDetail(ProjectAPIView):
    serializer_class = SourceSerializer

    def get(self, request: Request, source: int) -> Response:
        return self.one(get_object_or_404(self.project.sources, pk=source))

    @extend_schema(request=SourceSettingsSerializer)
    def patch(self, request: Request, source: int) -> Response:
        """Change or pause a source. An active one is then polled as soon as its server allows, even if unchanged."""
        stored = get_object_or_404(self.project.sources, pk=source)
        values = read_body(request, SourceSettingsSerializer, partial=True)
        return self.one(change_source(self.member, stored, **values))

    def delete(self, request: Request, source: int) -> Response:
        """Its posts stay."""
        remove_source(self.member, get_object_or_404(self.project.sources, pk=source))
        return Response(status=204)


urlpatterns = [path("sources/", Sources.as_view()), path("sources/<int:source>/", SourceDetail.as_view())]
