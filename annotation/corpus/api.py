from dataclasses import asdict

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.forms import time_zones
from annotation.corpus.imports.uploads import IMPORTS, start_import
from annotation.corpus.models import Post
from annotation.corpus.tree import save_type, tree_of
from annotation.files.dates import DATE_ORDERS
from annotation.forms import LARGEST_INTEGER
from annotation.jobs.api import JobSerializer
from annotation.projects.access import ProjectAPIView
from annotation.projects.models import Role
from annotation.rest import read_body, read_query
from modeling.text import fold


class ImportSerializer(serializers.Serializer):
    what = serializers.ChoiceField(list(IMPORTS))
    file = serializers.FileField()
    encoding = serializers.CharField(required=False, max_length=40)
    timezone = serializers.CharField(required=False, help_text="Such as Asia/Tokyo; for times that name none.")
    date_order = serializers.ChoiceField(list(DATE_ORDERS), required=False)
    as_of = serializers.DateField(required=False, help_text="The day of a knowledge-base snapshot.")

    def validate_timezone(self, zone: str) -> str:
        if (zone, zone) not in time_zones():
            raise serializers.ValidationError("This is not a time zone.")
        return zone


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

    def post(self, request: Request) -> Response:
        """Add a type, or describe one anew."""
        return self.one(save_type(self.member, **read_body(request, TypeSerializer)), 201)


urlpatterns = [path("imports/", Imports.as_view()), path("posts/", Posts.as_view()), path("types/", Types.as_view())]
