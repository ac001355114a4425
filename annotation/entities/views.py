from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.corpus.entities import add_entity, change_entity
from annotation.corpus.models import Entity, Stream
from annotation.corpus.reading import posts_in_order, present
from annotation.corpus.tree import tree_of
from annotation.entities import merging
from annotation.entities.filters import EntityFilter
from annotation.entities.forms import EntityForm, MergeForm, SplitForm
from annotation.entities.sheets import sheets
from annotation.entities.sparklines import sparkline
from annotation.forms import bind, refusals_shown_on
from annotation.labeling.kinds import KINDS
from annotation.learning.inputs import daily_counts
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


def _entity(member: Member, entity: int) -> Entity:
    return get_object_or_404(member.project.entities.current(), pk=entity)


@project_page(Role.ANNOTATOR)
def entities(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, EntityFilter(member, request.GET)
    found = form.entities().select_related("prediction").defer("prediction__post_scores")
    page = page_of(request, found)
    daily, stream = daily_counts(list(page)), Stream.of(project)
    context = {
        "form": form,
        "tree": form.tree,
        "page": page,
        "rows": [
            (sheet, sparkline(daily[sheet.entity.pk], stream.first_day, stream.last_day))
            for sheet in sheets(project, list(page), member)
        ],
        "has_entities": bool(page) or project.entities.exists(),
        "narrowed": any(value for name, value in request.GET.items() if name not in ("q", "sort", "page")),
    }
    return render(request, "entities/list.html", context)


@project_page(Role.ANNOTATOR)
def entity(request: HttpRequest, member: Member, entity: int) -> HttpResponse:
    found = get_object_or_404(member.project.entities, pk=entity)
    if found.merged_into:
        return redirect(found.merged_into)
    (sheet,) = sheets(member.project, [found], member)
    if request.headers.get("HX-Request"):
        # The page polls while it waits for the search, and then for the prediction.
        ready = sheet.prediction if request.GET.get("until") == "prediction" else found.indexed
        return HttpResponseClientRefresh() if ready else HttpResponse(status=204)
    known = ((kind.name, kind.known_label(found)) for kind in KINDS.values() if sheet.curated)
    keys = {"support": sheet.prediction.support[:3], **sheet.prediction.timeline} if sheet.prediction else {}
    lists = {
        name: [present(post, found.names) for post in posts_in_order(keys.get(name, []))]
        for name in ("support", "new_sense", "old_sense")
    }
    context = {
        "entity": found,
        "sheet": sheet,
        "curated": [(kind, label) for kind, label in known if label],
        "tree": tree_of(member.project),
        **lists,
        "timeline": {
            "days": list(daily_counts([found])[found.pk].items()),
            "day": sheet.cutoff or found.burst_day,
            "pins": [{"day": found.burst_day, "text": _("Burst")}] if found.burst_day else [],
        },
    }
    return render(request, "entities/entity.html", context)


@project_page(Role.ADMIN)
def add(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, EntityForm, tree_of(member.project), initial={"name": request.GET.get("name")})
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(add_entity(member, **form.cleaned_data))
    intro = _("Firstday finds the name in every post, whatever its case or width.")
    return render(
        request, "form_page.html", {"form": form, "title": _("Add a name"), "intro": intro, "submit": _("Add")}
    )


@project_page(Role.ADMIN)
def edit(request: HttpRequest, member: Member, entity: int) -> HttpResponse:
    found = _entity(member, entity)
    form = bind(request, EntityForm, tree_of(member.project), initial=model_to_dict(found))
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(change_entity(member, _entity(member, entity), **form.cleaned_data))
    return render(request, "form_page.html", {"form": form, "title": _("Edit the entity"), "back": found})


@project_page(Role.ADMIN)
def merge(request: HttpRequest, member: Member, entity: int) -> HttpResponse:
    found = _entity(member, entity)
    if request.method == "POST" and request.POST.get("into", "").isdecimal():
        merged = merging.merge(member, found, _entity(member, int(request.POST["into"])))
        messages.success(request, _("“%s” is now an alias of this entity.") % found.name)
        return redirect(merged)
    return render(request, "entities/merge.html", {"entity": found, "form": MergeForm(found, request.GET or None)})


@project_page(Role.ADMIN)
def split(request: HttpRequest, member: Member, entity: int) -> HttpResponse:
    found = _entity(member, entity)
    form = bind(request, SplitForm, found)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(merging.split(member, found, form.cleaned_data["aliases"]))
    intro = _("They become an entity of their own. For a second sense of the same name, add it as a homograph.")
    context = {"form": form, "title": _("Split the entity"), "intro": intro, "submit": _("Split"), "back": found}
    return render(request, "form_page.html", context)
