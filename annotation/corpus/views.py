from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.corpus.forms import TypeForm, UploadForm
from annotation.corpus.imports.uploads import start_import
from annotation.corpus.models import Stream
from annotation.corpus.tree import save_type, tree_of
from annotation.forms import bind, refusals_shown_on
from annotation.jobs.kinds import ROUTINE
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def data(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, UploadForm, initial={"what": request.GET.get("what")})
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(start_import(member, **form.cleaned_data))
    jobs = list(member.project.jobs.exclude(kind__in=ROUTINE).select_related("user").order_by("-pk")[:8])
    context = {
        "form": form,
        "stream": Stream.of(member.project),
        "entity_count": member.project.entities.current().count(),
        "type_count": len(tree_of(member.project).types),
        "jobs": jobs,
        "busy": not all(job.is_finished for job in jobs),
    }
    return render(request, "corpus/data.html", context)


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def types(request: HttpRequest, member: Member) -> HttpResponse:
    tree = tree_of(member.project)
    form = bind(request, TypeForm, tree)
    if form.is_valid():
        with refusals_shown_on(form):
            save_type(member, **form.cleaned_data)
            messages.success(request, _("Saved. Predictions are being updated."))
            return redirect("corpus:types", member.project.slug)
    groups = [(coarse, [(tree.get(name), label) for name, label in members]) for coarse, members in tree.choices()]
    return render(request, "corpus/types.html", {"form": form, "groups": groups})
