"""The one gate to a project. Every look-up behind it starts from `member.project`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import RefusalError
from annotation.prepared import prepared
from annotation.projects.models import Member, Project, Role, User

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest | Request) -> User:
    """The user behind a request that has passed authentication."""
    return cast(User, request.user)


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(members__user=user, members__active=True)


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(active=True, role=Role.ADMIN).exists()


@prepared
def _project(slug: str) -> QuerySet[Project]:
    return Project.objects.filter(slug=slug)


@prepared
def _membership(user: int, slug: str) -> QuerySet[Member]:
    return Member.objects.select_related("project").filter(project__slug=slug, user=user, active=True)


def member_or_404(user: User, slug: str, role: str) -> Member:
    """Outsiders get 404, so that they cannot tell which projects exist. Superusers are admins everywhere."""
    if user.is_superuser:
        found = [Member(project=project, role=Role.ADMIN) for project in _project(slug)]
    else:
        found = _membership(user.pk, slug)
    if not found:
        raise Http404
    (member,) = found
    if not member.has_role(role):
        raise PermissionDenied
    member.user = user
    return member


def project_page(role: Role, write: Role | None = None) -> Callable[[View], View]:
    """Call the view as `view(request, member, ...)`; templates get `request.member`.

    `write` is the role that a POST needs, if a higher one.
    A refusal becomes a message on the page that the user came from.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def scoped(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            member = member_or_404(user_of(request), project, role if request.method in SAFE_METHODS else write or role)
            request.member = member  # type: ignore[attr-defined]
            try:
                return view(request, member, **kwargs)
            except RefusalError as refusal:
                messages.error(request, str(refusal))
                origin = request.headers.get("Referer", "")
                back = request.method == "POST" and url_has_allowed_host_and_scheme(origin, request.get_host())
                return redirect(origin if back else member.project)

        return login_required(scoped)

    return decorate


class ProjectAPIView(GenericAPIView):
    """Sets `self.member` and `self.project`. Handlers take the URL's other parameters."""

    read_role = Role.ADJUDICATOR
    write_role = Role.ADMIN
    member: Member
    project: Project

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        self._slug = kwargs.pop("project")
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        role = self.read_role if request.method in SAFE_METHODS else self.write_role
        self.member = member_or_404(user_of(request), self._slug, role)
        self.project = self.member.project

    def one(self, instance: object, status: int = 200) -> Response:
        return Response(self.get_serializer(instance).data, status=status)

    def page_of(self, rows: QuerySet) -> Response:
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(rows), many=True).data)
