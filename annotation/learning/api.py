import time

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.imports.posts import TEXT_LIMIT
from annotation.corpus.models import NAME_LIMIT
from annotation.forms import LARGEST_INTEGER
from annotation.jobs.api import JobSerializer
from annotation.jobs.models import JobKind
from annotation.jobs.presence import workers_are_up
from annotation.jobs.queueing import enqueue
from annotation.learning import versions
from annotation.learning.distant.settings import SETTINGS, change_supervision
from annotation.learning.forms import DrawForm
from annotation.learning.models import ModelVersion, Supervision
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import NewestFirst, read_body, read_query
from modeling.data import BAG_LIMIT


class VersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = ModelVersion
        fields = ["number", "family", "seed", "active", "data", "scores", "created_at"]


class TrainInput(serializers.Serializer):
    seed = serializers.IntegerField(default=0, min_value=0, max_value=LARGEST_INTEGER)


class SupervisionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Supervision
        fields = [*SETTINGS, "funnel"]


class DrawInput(serializers.Serializer):
    start = serializers.DateField()
    end = serializers.DateField()
    min_posts = serializers.IntegerField(required=False)
    quota = serializers.IntegerField(required=False)
    seed = serializers.IntegerField(required=False)
    homographs = serializers.BooleanField(required=False)


class GivenPost(serializers.Serializer):
    text = serializers.CharField(max_length=TEXT_LIMIT)
    created_at = serializers.DateTimeField(required=False)
    author = serializers.CharField(default="", allow_blank=True, allow_null=True, max_length=2000)
    urls = serializers.ListField(child=serializers.CharField(max_length=10_000), default=list, max_length=20)

    def to_internal_value(self, data: object) -> dict:
        post = super().to_internal_value({"text": data} if isinstance(data, str) else data)
        stamp = {"created_at": post["created_at"].isoformat()} if "created_at" in post else {}
        return post | stamp | {"author": post["author"] or ""}


class PredictionInput(serializers.Serializer):
    name = serializers.CharField(max_length=NAME_LIMIT)
    posts = serializers.ListField(child=GivenPost(), max_length=BAG_LIMIT, help_text="Objects, or plain texts.")
    wait = serializers.FloatField(default=30, min_value=0, max_value=60, help_text="Seconds to wait for the worker.")


class JobStarter(ProjectAPIView):
    serializer_class = JobSerializer

    def start(self, kind: JobKind, **params: object) -> Response:
        return self.one(enqueue(self.project, kind, self.member.user, **params), 202)


class Analyses(JobStarter):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Bring mentions, bursts and predictions up to date."""
        return self.start(JobKind.ANALYZE)


class Trainings(JobStarter):
    @extend_schema(request=TrainInput, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Train a version, which is promoted if it is better."""
        return self.start(JobKind.TRAIN, **read_body(request, TrainInput))


class DistantSupervision(JobStarter):
    @extend_schema(responses=SupervisionSerializer)
    def get(self, request: Request) -> Response:
        return Response(SupervisionSerializer(Supervision.of(self.project)).data)

    @extend_schema(request=SupervisionSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Store the settings given, and collect training data."""
        change_supervision(self.project, self.member.user, **read_body(request, SupervisionSerializer))
        return self.start(JobKind.SUPERVISE)


class TestSets(JobStarter):
    @extend_schema(request=DrawInput, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Draw test candidates from the knowledge base into a held-out campaign."""
        return self.start(JobKind.DRAW_TEST_SET, **DrawForm.params_for(read_body(request, DrawInput)))


class Predictions(JobStarter):
    write_role = Role.ADJUDICATOR

    @extend_schema(request=PredictionInput, responses={200: JobSerializer, 202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Type a name from the posts given. With 200, the job's `result` has the types; with 202, poll the job."""
        params = read_body(request, PredictionInput)
        deadline = time.monotonic() + params.pop("wait") * workers_are_up()
        job = enqueue(self.project, JobKind.PREDICT, self.member.user, **params)
        while not job.is_finished and time.monotonic() < deadline:
            time.sleep(0.05)
            job.refresh_from_db()
        return self.one(job, 200 if job.is_finished else 202)


class Versions(ProjectAPIView):
    serializer_class = VersionSerializer
    pagination_class = NewestFirst

    @extend_schema(responses=VersionSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.versions.all())


class Promote(ProjectAPIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, version: int) -> Response:
        """Serve this version, older or newer. Version 0 is the cold start."""
        chosen = get_object_or_404(self.project.versions, number=version) if version else None
        versions.promote(self.project, self.member.user, chosen)
        return Response(status=204)


urlpatterns = [
    path("analyses/", Analyses.as_view()),
    path("trainings/", Trainings.as_view()),
    path("supervision/", DistantSupervision.as_view()),
    path("test-sets/", TestSets.as_view()),
    path("predictions/", Predictions.as_view()),
    path("models/", Versions.as_view()),
    path("models/<int:version>/promote/", Promote.as_view()),
]
