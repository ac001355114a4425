from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.corpus.forms import ReadingForm, TypeForm, UploadForm
from annotation.corpus.imports import uploads
from annotation.corpus.imports.preview import preview
from annotation.corpus.imports.reading import opened
from annotation.corpus.imports.undoing import start_undo
from annotation.corpus.models import Stream
from annotation.corpus.tree import save_type, tree_of
from annotation.errors import RefusalError
from annotation.forms import bind, refusals_shown_on
from annotation.jobs.kinds import ROUTINE
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def data(request: HttpRequest, member: Member) -> HttpResponse:
    form = bind(request, UploadForm, initial={"what": request.GET.get("what")})
    if form.is_valid():
        with refusals_shown_on(form):
            ticket = uploads.hold(member.project, **form.cleaned_data)
            return redirect(reverse("corpus:preview", args=[member.project.slug], query={"upload": ticket}))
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


@project_page(Role.ADMIN)
def preview_upload(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        upload = uploads.held(member.project, request.GET.get("upload", ""))
    except RefusalError as refusal:
        messages.error(request, str(refusal))
        return redirect("corpus:data", member.project.slug)
    form = ReadingForm(upload["what"], request.POST)
    options = form.options()
    with opened(upload) as (file, _share_read):
        found = preview(member.project, upload["what"], file, options)
    if "confirm" in request.POST and form.is_valid() and not found.refusal:
        return redirect(uploads.import_stored(member, **upload, **options))
    context = {
        "upload": upload,
        "form": form,
        "found": found,
        "columns": form.column_fields(found),
        "format": form.format_title(found),
        "table": _filled_columns(found.rows),
    }
    return render(request, "corpus/preview.html", context)


def _filled_columns(rows: list[dict[str, Any]]) -> list[dict[str, str]]:
    cells = [{name: _cell(value) for name, value in row.items()} for row in rows]
    return [{name: text for name, text in row.items() if any(other[name] for other in cells)} for row in cells]


def _cell(value: object) -> str:
    return "\n".join(value) if isinstance(value, list) else "" if value is None else str(value)


@require_POST
@project_page(Role.ADMIN)
def undo(request: HttpRequest, member: Member, job: int) -> HttpResponse:
    return redirect(start_undo(member, get_object_or_404(member.project.jobs, pk=job)))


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
