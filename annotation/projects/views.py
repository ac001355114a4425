"""A project's team, settings and activity."""

from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.corpus.settings import change_settings
from annotation.forms import bind, valid_data
from annotation.paging import page_of
from annotation.projects import invitations
from annotation.projects.access import project_page
from annotation.projects.forms import InvitationForm, MemberForm, SettingsForm
from annotation.projects.models import Member, Role
from annotation.projects.passwords import reset_link_from
from annotation.projects.settings import change_member


@never_cache
@project_page(Role.ADMIN)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    form, link = bind(request, InvitationForm), None
    if form.is_valid():
        form, link = InvitationForm(), invitations.absolute(request, invitations.invite(member, **form.cleaned_data))
    context = {
        "form": form,
        "link": link,
        "roles": Role.choices,
        "members": member.project.members.select_related("user").order_by("-active", "user__username"),
        "invitations": member.project.invitations.filter(expires_at__gt=timezone.now()).order_by("pk"),
    }
    return render(request, "projects/team.html", context)


@require_POST
@project_page(Role.ADMIN)
def edit_member(request: HttpRequest, member: Member, teammate: int) -> HttpResponse:
    changed = change_member(
        member, get_object_or_404(member.project.members, pk=teammate), **valid_data(MemberForm(request.POST))
    )
    messages.success(request, _("Saved."))
    lost_access = changed.user == member.user and not (changed.active and changed.is_admin)
    return redirect("start") if lost_access else redirect("projects:team", member.project.slug)


@never_cache
@require_POST
@project_page(Role.ADMIN)
def password_link(request: HttpRequest, member: Member, teammate: int) -> HttpResponse:
    found = get_object_or_404(member.project.members, pk=teammate)
    link = invitations.absolute(request, reset_link_from(member, found))
    return render(request, "projects/password_link.html", {"teammate": found, "link": link})


@require_POST
@project_page(Role.ADMIN)
def revoke_invitation(request: HttpRequest, member: Member, invitation: int) -> HttpResponse:
    invitations.revoke(member, get_object_or_404(member.project.invitations, pk=invitation))
    return redirect("projects:team", member.project.slug)


@project_page(Role.ADMIN)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, SettingsForm, instance=copy(member.project))
    if form.is_valid():
        change_settings(member.project, member.user, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("projects:settings", member.project.slug)
    return render(request, "projects/settings.html", {"form": form})


@project_page(Role.ADMIN)
def activity(request: HttpRequest, member: Member) -> HttpResponse:
    events = member.project.events.select_related("user").order_by("-pk")
    return render(request, "projects/activity.html", {"page": page_of(request, events)})
