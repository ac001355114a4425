from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.api import JobSerializer
from annotation.projects.access import ProjectAPIView
from annotation.removal.removing import start_removal
from annotation.rest import read_body


class RemovalSerializer(serializers.Serializer):
    author = serializers.CharField(max_length=2000, help_text="Letter case and a leading @ do not matter.")


class Removals(ProjectAPIView):
    serializer_class = JobSerializer

    @extend_schema(request=RemovalSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start removing a person's posts and the reposts of them, for good. Later ones are kept out."""
        return self.one(start_removal(self.member, **read_body(request, RemovalSerializer)), 202)


urlpatterns = [path("removals/", Removals.as_view())]
