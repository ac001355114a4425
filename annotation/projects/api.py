from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.settings import change_settings
from annotation.projects import invitations
from annotation.projects.access import ProjectAPIView, may_create_projects, projects_of, user_of
from annotation.projects.forms import SettingsForm
from annotation.projects.models import Event, Invitation, Member, Project, Role
from annotation.projects.passwords import reset_link_from
from annotation.projects.settings import change_member, create_project
from annotation.rest import NewestFirst, read_body, read_query


class ProjectSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = ["slug", "language", *SettingsForm.Meta.fields]


class SettingsSerializer(serializers.ModelSerializer):
    class Meta:
        model = Project
        fields = SettingsForm.Meta.fields


class MemberSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Member
        fields = ["id", "username", "role", "active", "joined_at"]


class InvitationSerializer(serializers.ModelSerializer):
    link = serializers.URLField(read_only=True)

    class Meta:
        model = Invitation
        fields = ["role", "note", "link"]


class EventSerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Event
        fields = ["id", "user", "action", "subject", "detail", "created_at"]


class Projects(GenericAPIView):
    serializer_class = ProjectSerializer

    @extend_schema(operation_id="projects_list", responses=ProjectSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        page = self.paginate_queryset(projects_of(user_of(request)))
        return self.get_paginated_response(ProjectSerializer(page, many=True).data)

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        if not may_create_projects(user_of(request)):
            raise PermissionDenied
        project = create_project(user_of(request), **read_body(request, ProjectSerializer))
        return Response(ProjectSerializer(project).data, status=201)


class ProjectDetail(ProjectAPIView):
    read_role = Role.ANNOTATOR
    serializer_class = ProjectSerializer

    def get(self, request: Request) -> Response:
        return self.one(self.project)

    @extend_schema(request=SettingsSerializer)
    def patch(self, request: Request) -> Response:
        change_settings(self.project, self.member.user, **read_body(request, SettingsSerializer, partial=True))
        return self.one(self.project)


class Members(ProjectAPIView):
    read_role = Role.ADMIN
    serializer_class = MemberSerializer

    @extend_schema(responses=MemberSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.members.select_related("user"))


class MemberDetail(ProjectAPIView):
    serializer_class = MemberSerializer

    def patch(self, request: Request, teammate: int) -> Response:
        """Change a role, or deactivate a member. Their answers stay."""
        target = get_object_or_404(self.project.members, pk=teammate)
        values = read_body(request, MemberSerializer, partial=True)
        role, active = values.get("role", target.role), values.get("active", target.active)
        return self.one(change_member(self.member, target, role=role, active=active))


class LinkSerializer(serializers.Serializer):
    link = serializers.CharField()


class PasswordLink(ProjectAPIView):
    serializer_class = LinkSerializer

    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, teammate: int) -> Response:
        """A link at which the member chooses a new password. It works once, for a day."""
        path = reset_link_from(self.member, get_object_or_404(self.project.members, pk=teammate))
        return self.one({"link": invitations.absolute(request, path)}, 201)


class Invitations(ProjectAPIView):
    serializer_class = InvitationSerializer

    @extend_schema(responses={201: InvitationSerializer})
    def post(self, request: Request) -> Response:
        """The link works once, for seven days, and cannot be read again."""
        values = {"role": Role.ANNOTATOR, "note": ""} | read_body(request, InvitationSerializer)
        return self.one(
            values | {"link": invitations.absolute(request, invitations.invite(self.member, **values))}, 201
        )


class Events(ProjectAPIView):
    read_role = Role.ADMIN
    serializer_class = EventSerializer
    pagination_class = NewestFirst

    @extend_schema(responses=EventSerializer(many=True))
    def get(self, request: Request) -> Response:
        read_query(request)
        return self.page_of(self.project.events.select_related("user"))


urlpatterns = [
    path("", ProjectDetail.as_view()),
    path("members/", Members.as_view()),
    path("members/<int:teammate>/", MemberDetail.as_view()),
    path("members/<int:teammate>/password-link/", PasswordLink.as_view()),
    path("invitations/", Invitations.as_view()),
    path("events/", Events.as_view()),
]
