from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.models import Job
from annotation.jobs.queueing import cancel
from annotation.projects.access import ProjectAPIView
from annotation.rest import NewestFirst, read_query


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "kind", "state", "progress", "result", "error", "error_code", "created_at", "finished_at"]


class Jobs(ProjectAPIView):
    serializer_class = JobSerializer
    pagination_class = NewestFirst

    @extend_schema(operation_id="jobs_list", responses=JobSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.jobs.filter(parent=None).defer("params"))


class JobDetail(ProjectAPIView):
    serializer_class = JobSerializer

    def get(self, request: Request, job: int) -> Response:
        return self.one(get_object_or_404(self.project.jobs, pk=job))

    @extend_schema(responses={200: JobSerializer})
    def delete(self, request: Request, job: int) -> Response:
        """Cancel the job, unless it has ended."""
        target = get_object_or_404(self.project.jobs, pk=job)
        cancel(target)
        return self.one(target)


urlpatterns = [path("jobs/", Jobs.as_view()), path("jobs/<int:job>/", JobDetail.as_view())]
