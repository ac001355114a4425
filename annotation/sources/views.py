from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.forms import bind, refusals_shown_on
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role
from annotation.sources.editing import add_source, change_source, remove_source
from annotation.sources.forms import NewSourceForm, SourceForm


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, NewSourceForm)
    if form.is_valid():
        with refusals_shown_on(form):
            add_source(member, **form.cleaned_data)
            messages.success(request, _("Added. The first poll starts in a few seconds."))
            return redirect("sources:home", member.project.slug)
    return render(request, "sources/home.html", {"form": form, "sources": member.project.sources.order_by("pk")})


@project_page(Role.ADMIN)
def edit(request: HttpRequest, member: Member, source: int) -> HttpResponse:
    stored = get_object_or_404(member.project.sources, pk=source)
    form = bind(request, SourceForm, instance=copy(stored))
    if form.is_valid():
        with refusals_shown_on(form):
            change_source(member, stored, **form.changes())
            messages.success(request, _("Saved."))
            return redirect("sources:home", member.project.slug)
    return render(request, "sources/edit.html", {"form": form, "source": stored})


@require_POST
@project_page(Role.ADMIN)
def switch(request: HttpRequest, member: Member, source: int, active: bool) -> HttpResponse:
    change_source(member, get_object_or_404(member.project.sources, pk=source), active=active)
    return redirect("sources:home", member.project.slug)


@require_POST
@project_page(Role.ADMIN)
def remove(request: HttpRequest, member: Member, source: int) -> HttpResponse:
    remove_source(member, get_object_or_404(member.project.sources, pk=source))
    messages.success(request, _("The source is removed. Its posts stay."))
    return redirect("sources:home", member.project.slug)
