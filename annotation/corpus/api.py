from dataclasses import asdict
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.forms import time_zones
from annotation.corpus.imports.options import pairs_of
from annotation.corpus.imports.preview import CHECKED, CONTENTS, preview
from annotation.corpus.imports.undoing import start_undo
from annotation.corpus.imports.uploads import IMPORTS, start_import
from annotation.corpus.models import Post
from annotation.corpus.tree import save_type, tree_of
from annotation.errors import RefusalError
from annotation.files.dates import DATE_ORDERS
from annotation.formats.choosing import ANSWER_FORMATS, POST_FORMATS, TABLE
from annotation.forms import LARGEST_INTEGER
from annotation.jobs.api import JobSerializer
from annotation.labeling.models import KindName
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import read_body, read_query
from modeling.text import fold

_FORMATS = (TABLE, *POST_FORMATS, *ANSWER_FORMATS)


class ImportSerializer(serializers.Serializer):
    what = serializers.ChoiceField(list(IMPORTS))
    file = serializers.FileField()
    format = serializers.CharField(
        required=False, max_length=40, help_text=f"Told from the content, or one of: {', '.join(_FORMATS)}."
    )
    encoding = serializers.CharField(required=False, max_length=40)
    timezone = serializers.CharField(required=False, help_text="Such as Asia/Tokyo; for times that name none.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    columns = serializers.ListField(child=serializers.CharField(), required=False, help_text="Each as FIELD=HEADING.")
    kind = serializers.ChoiceField(
        KindName.choices, source="question", required=False, help_text="The question; answers need it."
    )
    campaign = serializers.CharField(required=False, max_length=200, help_text="The name of the answers' campaign.")
    labels = serializers.ListField(child=serializers.CharField(), required=False, help_text="Each as OLD=NEW.")
    as_of = serializers.DateField(required=False, help_text="The day of a knowledge-base snapshot.")

    def validate_timezone(self, zone: str) -> str:
        if (zone, zone) not in time_zones():
            raise serializers.ValidationError("This is not a time zone.")
        return zone

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if values["what"] == "answers" and "question" not in values:
            raise serializers.ValidationError({"kind": ["Answers need it."]})
        return values | {name: pairs_of(values.get(name, ())) for name in ("columns", "labels")}


class ProblemSerializer(serializers.Serializer):
    line = serializers.IntegerField()
    cause = serializers.CharField()


class PreviewSerializer(serializers.Serializer):
    format = serializers.CharField()
    headings = serializers.ListField(child=serializers.CharField())
    columns = serializers.DictField(child=serializers.CharField(), help_text="The heading that holds each field.")
    rows = serializers.ListField(child=serializers.DictField(), help_text="The first rows, as they would be stored.")
    problems = ProblemSerializer(many=True, help_text="The first bad rows.")
    checked = serializers.IntegerField(help_text=f"The rows that were read, {CHECKED} at most.")
    rejected = serializers.IntegerField()
    left_out = serializers.IntegerField()


class PostSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="source_id")

    class Meta:
        model = Post
        fields = ["id", "created_at", "text", "author", "urls", "lang", "repost_of"]


class PostQuery(serializers.Serializer):
    q = serializers.CharField(required=False, max_length=200, help_text="Text that the post contains.")


class TimelineQuery(serializers.Serializer):
    day = serializers.DateField(required=False)
    q = serializers.CharField(required=False, max_length=200, help_text="Words that the post contains.")
    offset = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_INTEGER)


class ShownPostSerializer(serializers.Serializer):
    key = serializers.IntegerField(help_text="What an answer's `marked` refers to.")
    id = serializers.CharField()
    created_at = serializers.DateTimeField()
    author = serializers.CharField()
    parts = serializers.ListField(
        child=serializers.CharField(), help_text="The text, cut so that every second part is the name."
    )
    urls = serializers.ListField(child=serializers.CharField())
    copies = serializers.IntegerField(help_text="The post, its reposts and its near-duplicates.")


class TimelinePageSerializer(serializers.Serializer):
    posts = ShownPostSerializer(many=True)
    next = serializers.IntegerField(allow_null=True, help_text="The next page's offset.")


class TypeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    coarse = serializers.CharField(max_length=100, default="")
    description = serializers.CharField(max_length=2000, default="")
    label_en = serializers.CharField(read_only=True)
    label_ja = serializers.CharField(read_only=True)


class Imports(ProjectAPIView):
    parser_classes = [MultiPartParser]
    serializer_class = JobSerializer

    @extend_schema(request=ImportSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Start an import. The job's result lists the bad rows."""
        return self.one(start_import(self.member, **read_body(request, ImportSerializer)), 202)


class ImportPreview(ProjectAPIView):
    parser_classes = [MultiPartParser]
    serializer_class = PreviewSerializer

    @extend_schema(request=ImportSerializer)
    def post(self, request: Request) -> Response:
        """Show how the start of a file would be read. Nothing is stored."""
        options = read_body(request, ImportSerializer)
        if options["what"] not in CONTENTS:
            raise RefusalError(f"There are previews of: {', '.join(CONTENTS)}.")
        found = preview(self.project, options["what"], options["file"], options)
        if found.refusal:
            raise found.refusal
        return self.one(found)


class ImportUndo(ProjectAPIView):
    serializer_class = JobSerializer

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, job: int) -> Response:
        """Start undoing the import that a job made."""
        return self.one(start_undo(self.member, get_object_or_404(self.project.jobs, pk=job)), 202)


class Posts(ProjectAPIView):
    serializer_class = PostSerializer

    @extend_schema(parameters=[PostQuery], responses=PostSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page_of(
            self.project.posts.filter(folded__contains=fold(read_query(request, PostQuery).get("q", "")))
        )


class Types(ProjectAPIView):
    read_role = Role.ANNOTATOR
    serializer_class = TypeSerializer
    pagination_class = None

    @extend_schema(responses=TypeSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return Response(TypeSerializer(map(asdict, tree_of(self.project)), many=True).data)

    @extend_schema(responses={201: TypeSerializer})
    def post(self, request: Request) -> Response:
        """Add a type, or describe one anew."""
        return self.one(save_type(self.member, **read_body(request, TypeSerializer)), 201)


urlpatterns = [
    path("imports/", Imports.as_view()),
    path("imports/preview/", ImportPreview.as_view()),
    path("imports/<int:job>/undo/", ImportUndo.as_view()),
    path("posts/", Posts.as_view()),
    path("types/", Types.as_view()),
]
