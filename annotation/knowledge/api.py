from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.jobs.api import JobSerializer
from annotation.knowledge.files import FORMATS
from annotation.knowledge.models import BaselineTable, Comparison, LabelSource, Snapshot
from annotation.knowledge.snapshots import start_comparison, start_deletion, start_upload
from annotation.projects.access import ProjectAPIView
from annotation.rest import read_body, read_query


class SnapshotSerializer(serializers.ModelSerializer):
    class Meta:
        model = Snapshot
        fields = ["id", "as_of", "looked_up", "title_count", "alias_count"]


class KnowledgeFileSerializer(serializers.Serializer):
    file = serializers.FileField()
    as_of = serializers.DateField(required=False, help_text="The snapshot's day; today by default.")
    # Not a choice field, whose enum would clash in the schema with the formats of posts.
    format = serializers.RegexField(f"^({'|'.join(FORMATS)})$", required=False)
    other_language = serializers.CharField(required=False, max_length=40, help_text="For another Wikipedia's titles.")


class PeriodSerializer(serializers.Serializer):
    earlier = serializers.DateField(required=False, help_text="By default, the snapshot before the later one.")
    later = serializers.DateField(required=False, help_text="By default, the latest snapshot.")


class BaselineStartSerializer(PeriodSerializer):
    labels = serializers.ChoiceField(LabelSource.choices)


class ChallengeExampleSerializer(serializers.Serializer):
    form = serializers.CharField()
    title = serializers.CharField()
    mentions = serializers.IntegerField()


class ChallengeSerializer(serializers.Serializer):
    number = serializers.IntegerField(help_text="1: both known; 2: a new form; 3: a new entity; 4: both new.")
    mentions = serializers.IntegerField()
    entities = serializers.IntegerField()
    forms = serializers.IntegerField()
    examples = ChallengeExampleSerializer(many=True)


class CoveredSerializer(serializers.Serializer):
    total = serializers.IntegerField()
    in_posts = serializers.IntegerField()


class CoverageSerializer(serializers.Serializer):
    known = CoveredSerializer()
    new = CoveredSerializer()


class SnapshotComparisonSerializer(serializers.Serializer):
    earlier = serializers.DateField(source="earlier.as_of")
    later = serializers.DateField(source="later.as_of")
    made_at = serializers.DateTimeField()
    posts = serializers.IntegerField(source="figures.posts")
    unlinked = serializers.IntegerField(source="figures.unlinked", help_text="Forms used in none of their senses.")
    challenges = ChallengeSerializer(source="figures.challenges", many=True)
    entities = CoverageSerializer(source="figures.entities")
    forms = CoverageSerializer(source="figures.forms")
    named = serializers.IntegerField(source="figures.named", help_text="Named entities among the new ones.")
    renamed = serializers.IntegerField(source="figures.renamed", help_text="New titles of known entities.")


class BaselineScoresSerializer(serializers.Serializer):
    length = serializers.IntegerField()
    true = serializers.IntegerField()
    false = serializers.IntegerField()
    f1 = serializers.FloatField(allow_null=True)
    accuracy = serializers.FloatField(allow_null=True)
    f1_by_time = serializers.FloatField(allow_null=True)
    f1_always_true = serializers.FloatField(allow_null=True)


class BaselineTableSerializer(serializers.ModelSerializer):
    rows = BaselineScoresSerializer(many=True)

    class Meta:
        model = BaselineTable
        fields = ["labels", "earlier", "later", "made_at", "rows"]


class Snapshots(ProjectAPIView):
    parser_classes = [MultiPartParser]
    serializer_class = SnapshotSerializer

    @extend_schema(responses=SnapshotSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.snapshots.all())

    @extend_schema(request=KnowledgeFileSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start adding a file to the snapshot of a day."""
        return Response(
            JobSerializer(start_upload(self.member, **read_body(request, KnowledgeFileSerializer))).data, 202
        )


class SnapshotDetail(ProjectAPIView):
    serializer_class = JobSerializer

    @extend_schema(responses={202: JobSerializer})
    def delete(self, request: Request, snapshot: int) -> Response:
        return self.one(start_deletion(self.member, get_object_or_404(self.project.snapshots, pk=snapshot)), 202)


class Challenges(ProjectAPIView):
    serializer_class = SnapshotComparisonSerializer

    def get(self, request: Request) -> Response:
        """The latest comparison of two snapshots."""
        read_query(request)
        return self.one(get_object_or_404(Comparison, project=self.project))

    @extend_schema(request=PeriodSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start sorting the mentions between two snapshots into the four challenges of Färber et al. (2016)."""
        return Response(JobSerializer(start_comparison(self.member, **read_body(request, PeriodSerializer))).data, 202)


class Baseline(ProjectAPIView):
    serializer_class = BaselineTableSerializer

    @extend_schema(responses=BaselineTableSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The latest scores for each source of labels."""
        read_query(request)
        return self.page_of(self.project.baseline_tables.all())

    @extend_schema(request=BaselineStartSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start scoring the detector of Färber et al. (2016)."""
        job = start_comparison(self.member, **read_body(request, BaselineStartSerializer))
        return Response(JobSerializer(job).data, 202)


urlpatterns = [
    path("snapshots/", Snapshots.as_view()),
    path("snapshots/<int:snapshot>/", SnapshotDetail.as_view()),
    path("snapshots/challenges/", Challenges.as_view()),
    path("snapshots/baseline/", Baseline.as_view()),
]
