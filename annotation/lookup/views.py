from urllib.parse import urljoin

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.corpus.tree import tree_of
from annotation.forms import bind, refusals_shown_on
from annotation.lookup.filling import enqueue_if_enabled
from annotation.lookup.models import LookupSettings
from annotation.lookup.settings import change_lookup, status_of
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role

_PER_PAGE = 50


class LookupForm(forms.ModelForm):
    class Meta:
        model = LookupSettings
        fields = ["enabled", "contact"]


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = bind(request, LookupForm, instance=LookupSettings.of(project))
    if form.is_valid():
        with refusals_shown_on(form):
            change_lookup(project, member.user, **form.cleaned_data)
            enqueue_if_enabled(project, member.user)
            messages.success(request, _("Saved."))
            return redirect("lookup:home", project.slug)
    names = project.asked_names.select_related("page").order_by("-asked_at", "-pk")
    context = {
        "form": form,
        "status": status_of(project),
        "page": page_of(request, names, _PER_PAGE),
        "articles": urljoin(settings.WIKIPEDIA_API.replace("{language}", project.language), "/wiki/"),
        "tree": tree_of(project),
    }
    return render(request, "lookup/home.html", context)
