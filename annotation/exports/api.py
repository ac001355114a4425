from typing import Any

from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from annotation.exports.scope import Scope
from annotation.exports.writing import EXPORTS, FORMATS, MEDIA_TYPES, download
from annotation.projects.access import ProjectAPIView
from annotation.rest import read_query


class OptionalDay(serializers.DateField):
    def to_internal_value(self, value: Any) -> Any:
        """The download form sends a day that was left empty too."""
        return super().to_internal_value(value) if value else None


class ExportQuery(serializers.Serializer):
    format = serializers.ChoiceField(FORMATS, default="jsonl", help_text="Parquet is for the dataset.")
    names = serializers.BooleanField(default=False, help_text="Give annotators' usernames, not pseudonyms.")
    history = serializers.BooleanField(default=False, help_text="Give every revision of each answer.")
    ids_only = serializers.BooleanField(default=False, help_text="Give the dataset's posts by id alone.")
    validation_from = OptionalDay(required=False, help_text="The first day of the dataset's validation split.")
    test_from = OptionalDay(required=False, help_text="The first day of the dataset's test split.")


class Export(ProjectAPIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may accept only the file's own type. Errors are JSON whatever it accepts."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        parameters=[ExportQuery, OpenApiParameter("what", str, OpenApiParameter.PATH, enum=EXPORTS)],
        responses={(200, media_type): OpenApiTypes.BINARY for media_type in MEDIA_TYPES.values()},
    )
    def get(self, request: Request, what: str) -> HttpResponseBase:
        """One file, or for the dataset a zip of its splits and its card. The download buttons lead here too."""
        if what not in EXPORTS:
            raise Http404
        query = dict(read_query(request, ExportQuery))
        file_format = query.pop("format")
        return download(Scope(self.project, self.member, **query), what, file_format)


urlpatterns = [path("exports/<slug:what>/", Export.as_view(), name="export")]
