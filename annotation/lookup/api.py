from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.lookup.filling import enqueue_if_enabled
from annotation.lookup.models import AskedName, FoundPage
from annotation.lookup.settings import change_lookup, status_of
from annotation.projects.access import ProjectAPIView
from annotation.rest import read_body, read_query


class LookupSerializer(serializers.Serializer):
    enabled = serializers.BooleanField()
    contact = serializers.CharField(allow_blank=True, max_length=200, help_text="An e-mail address or a URL.")
    names_asked = serializers.IntegerField(read_only=True)
    names_with_page = serializers.IntegerField(read_only=True)
    names_waiting = serializers.IntegerField(read_only=True)
    pages_waiting = serializers.IntegerField(read_only=True, help_text="For their creation day or their type.")
    problem = serializers.CharField(read_only=True, help_text="Why the last request failed, if it did.")
    paused_until = serializers.DateTimeField(read_only=True, allow_null=True)


class FoundPageSerializer(serializers.ModelSerializer):
    instance_of = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = FoundPage
        fields = ["title", "created", "item", "instance_of", "type"]


class AskedNameSerializer(serializers.ModelSerializer):
    page = FoundPageSerializer(allow_null=True)

    class Meta:
        model = AskedName
        fields = ["name", "asked_at", "page", "redirect", "disambiguation"]


class Lookup(ProjectAPIView):
    serializer_class = LookupSerializer

    def get(self, request: Request) -> Response:
        read_query(request)
        return self.one(status_of(self.project))

    def patch(self, request: Request) -> Response:
        """Turn look-ups in Wikipedia on or off. While they are on, the project's names are sent to Wikimedia."""
        change_lookup(self.project, self.member.user, **read_body(request, LookupSerializer, partial=True))
        enqueue_if_enabled(self.project, self.member.user)
        return self.one(status_of(self.project))


class AskedNames(ProjectAPIView):
    serializer_class = AskedNameSerializer

    @extend_schema(responses=AskedNameSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.asked_names.select_related("page"))


urlpatterns = [path("lookup/", Lookup.as_view()), path("lookup/names/", AskedNames.as_view())]
