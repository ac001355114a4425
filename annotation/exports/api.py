from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.exports.rows import EXPORTS, Scope
from annotation.exports.writing import FORMATS, download
from annotation.projects.access import ProjectAPIView
from annotation.rest import read_query


class ExportQuery(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS), default="jsonl")
    names = serializers.BooleanField(default=False, help_text="Give annotators' usernames, not pseudonyms.")
    history = serializers.BooleanField(default=False, help_text="Give every revision of each answer.")


class Export(ProjectAPIView):
    """The download buttons lead here too."""

    @extend_schema(
        parameters=[ExportQuery, OpenApiParameter("what", str, OpenApiParameter.PATH, enum=list(EXPORTS))],
        responses={(200, media_type): OpenApiTypes.BINARY for media_type in FORMATS.values()},
    )
    def get(self, request: Request, what: str) -> HttpResponseBase:
        if what not in EXPORTS:
            raise Http404
        query = read_query(request, ExportQuery)
        return download(Scope(self.project, query["names"], query["history"]), what, query["format"])


urlpatterns = [path("exports/<slug:what>/", Export.as_view(), name="export")]
