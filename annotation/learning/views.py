from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotation.corpus.tree import tree_of
from annotation.forms import bind, refusals_shown_on, valid_data
from annotation.jobs.models import UNFINISHED, JobKind
from annotation.jobs.queueing import enqueue
from annotation.learning import versions
from annotation.learning.distant.settings import change_supervision
from annotation.learning.distant.timelines import latest_snapshot
from annotation.learning.forms import DrawForm, SupervisionForm, TrainForm
from annotation.learning.models import CandidateDraw, ModelVersion, Supervision
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role

_COMPARED = 4
_DATA_ROWS = {
    "entities": gettext_lazy("Entities trained on"),
    "typed": gettext_lazy("With a type from people"),
    "judged": gettext_lazy("Labelled emerging or not"),
    "first_days": gettext_lazy("With a first day"),
    "distant": gettext_lazy("From distant supervision"),
    "held_out": gettext_lazy("Left out: audit or held out"),
    "after_end": gettext_lazy("Left out: after the training end date"),
}


def _per_coarse(compared: list[ModelVersion]) -> list[tuple[str, list[Any]]]:
    scores = [(version.scores["typing"] or {}).get("per_coarse", {}) for version in compared]
    return [
        (coarse, [one.get(coarse) for one in scores]) for coarse in sorted({name for one in scores for name in one})
    ]


@project_page(Role.ADJUDICATOR)
def models(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    listed = list(project.versions.order_by("-number"))
    chosen = [version for version in listed if str(version.number) in request.GET.getlist("compare")]
    compared = (chosen or listed[:2])[:_COMPARED]
    context = {
        "versions": listed,
        "active": next((version for version in listed if version.active), None),
        "compared": compared,
        "per_coarse": _per_coarse(compared),
        "data_rows": [(title, [version.data[key] for version in compared]) for key, title in _DATA_ROWS.items()],
        "tree": tree_of(project),
        "form": TrainForm(),
        "training": project.jobs.filter(kind=JobKind.TRAIN, state__in=UNFINISHED).order_by("pk").first(),
    }
    return render(request, "learning/models.html", context)


@require_POST
@project_page(Role.ADMIN)
def analyze(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(enqueue(member.project, JobKind.ANALYZE, member.user))


@require_POST
@project_page(Role.ADMIN)
def train(request: HttpRequest, member: Member) -> HttpResponse:
    return redirect(enqueue(member.project, JobKind.TRAIN, member.user, **valid_data(TrainForm(request.POST))))


@require_POST
@project_page(Role.ADMIN)
def promote(request: HttpRequest, member: Member, version: int) -> HttpResponse:
    chosen = get_object_or_404(member.project.versions, number=version) if version else None
    versions.promote(member.project, member.user, chosen)
    messages.success(request, _("Saved. Predictions are being updated."))
    return redirect("learning:models", member.project.slug)


@project_page(Role.ADMIN)
def supervision(request: HttpRequest, member: Member) -> HttpResponse:
    project, settings = member.project, Supervision.of(member.project)
    form = bind(request, SupervisionForm, instance=settings)
    if form.is_valid():
        with refusals_shown_on(form):
            change_supervision(project, member.user, **form.cleaned_data)
            return redirect(enqueue(project, JobKind.SUPERVISE, member.user))
    context = {
        "form": form,
        "funnel": settings.funnel,
        "snapshot": latest_snapshot(project),
        "examples": project.distant_examples.order_by("-burst_day")[:30],
        "tree": tree_of(project),
    }
    return render(request, "learning/supervision.html", context)


@project_page(Role.ADMIN)
def draw(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, bind(request, DrawForm)
    if form.is_valid():
        return redirect(enqueue(project, JobKind.DRAW_TEST_SET, member.user, **form.job_params()))
    draws = CandidateDraw.objects.filter(campaign__project=project).select_related("campaign").defer("candidates")
    return render(request, "learning/draw.html", {"form": form, "snapshot": latest_snapshot(project), "draws": draws})
