"""Pages outside any project: joining, the list of projects, and one's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.forms import bind, refusals_shown_on
from annotation.projects import invitations
from annotation.projects.access import may_create_projects, projects_of, user_of
from annotation.projects.forms import ProjectForm, SignUpForm, TokenForm
from annotation.projects.logins import BACKEND
from annotation.projects.settings import create_project
from annotation.projects.tokens import create_token


@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        return render(request, "projects/join.html", status=404)
    known = request.user.is_authenticated
    form = bind(request, SignUpForm)
    if request.method == "POST" and (known or form.is_valid()):
        with refusals_shown_on(form):
            user = user_of(request) if known else form.save(commit=False)
            invitations.accept(invitation, user)
            login(request, user, BACKEND)
            return redirect(invitation.project or "start")
    return render(request, "projects/join.html", {"invitation": invitation, "form": None if known else form})


@login_required
def start(request: HttpRequest) -> HttpResponse:
    """Where a login leads: straight into the project, for someone who has only one."""
    projects = projects_of(user_of(request))[:2]
    return redirect(projects[0] if len(projects) == 1 else "home")


@login_required
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    context = {"projects": projects_of(user).order_by("name"), "may_create": may_create_projects(user)}
    return render(request, "projects/home.html", context)


@login_required
def new_project(request: HttpRequest) -> HttpResponse:
    if not may_create_projects(user_of(request)):
        raise PermissionDenied
    form = bind(request, ProjectForm)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(create_project(user_of(request), **form.cleaned_data))
    return render(request, "form_page.html", {"form": form, "title": _("New project"), "submit": _("Create")})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), bind(request, TokenForm), None
    if form.is_valid():
        form, secret = TokenForm(), create_token(user, form.cleaned_data["name"])
    return render(request, "projects/account.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@require_POST
@login_required
def revoke_token(request: HttpRequest, token: int) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=token).delete()
    return redirect("account")


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    form = bind(request, PasswordChangeForm, request.user)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("account")
    return render(request, "form_page.html", {"form": form, "title": _("Change password")})
