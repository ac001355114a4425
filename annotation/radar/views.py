from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.corpus.models import Stream
from annotation.corpus.settings import change_settings
from annotation.entities.sparklines import sparkline
from annotation.forms import valid_data
from annotation.labeling.models import CampaignState
from annotation.learning.inputs import daily_counts
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.invitations import absolute
from annotation.projects.models import Member, Role
from annotation.radar import watching
from annotation.radar.entries import digest, entries
from annotation.radar.filters import RadarFilter, discovered

# A line's sparkline shows the weeks around its find.
_BEFORE, _AFTER = timedelta(days=29), timedelta(days=10)


class FilterName(forms.Form):
    name = forms.CharField(max_length=60)


def _back(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(reverse("radar:radar", args=[member.project.slug], query=request.GET))


@never_cache
@project_page(Role.ANNOTATOR)
def radar(request: HttpRequest, member: Member) -> HttpResponse:
    project, watcher = member.project, watching.note_visit(member)
    form = RadarFilter(member, request.GET, watcher.previous_visit)
    page = page_of(request, form.entities(), 40)
    listed, daily = entries(member, list(page)), daily_counts(list(page))
    days = [entry.entity.discovery.day for entry in listed]
    context = {
        "form": form,
        "tree": form.tree,
        "page": page,
        "rows": [
            (entry, sparkline(daily[entry.entity.pk], day - _BEFORE, day + _AFTER))
            for entry, day in zip(listed, days, strict=True)
        ],
        "digest": digest(listed, form.tree),
        "watcher": watcher,
        "withheld": form.withheld(),
        "narrowed": form.given().keys() - {"q", "period", "show"},
        "has_posts": Stream.of(project).posts,
        "has_finds": bool(page) or discovered(project).exists(),
        "campaigns": project.campaigns.filter(desk=False).exclude(state=CampaignState.CLOSED).only("name", "project"),
        "setup": {"api": reverse("api:radar", args=[project.slug]), "types": form.tree.for_browser()},
    }
    return render(request, "radar/radar.html", context)


@require_POST
@project_page(Role.ADMIN)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    change_settings(member.project, member.user, discovering=True)
    return _back(request, member)


@require_POST
@project_page(Role.ANNOTATOR)
def save_filter(request: HttpRequest, member: Member) -> HttpResponse:
    watching.save_filter(member, valid_data(FilterName(request.POST))["name"], request.GET)
    messages.success(request, _("Saved."))
    return _back(request, member)


@require_POST
@project_page(Role.ANNOTATOR)
def delete_filter(request: HttpRequest, member: Member, saved: int) -> HttpResponse:
    get_object_or_404(watching.watcher_of(member).filters, pk=saved).delete()
    return _back(request, member)


@require_POST
@project_page(Role.ANNOTATOR)
def new_feed(request: HttpRequest, member: Member) -> HttpResponse:
    query = request.GET.urlencode()
    address = absolute(request, watching.new_feed_path(member)) + (f"?{query}" if query else "")
    return render(request, "radar/feed.html", {"address": address})
