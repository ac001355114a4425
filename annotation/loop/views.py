from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.corpus.tree import tree_of
from annotation.forms import LARGEST_INTEGER, valid_data
from annotation.loop import bulk, charts
from annotation.loop.doubts import describe, doubted_items
from annotation.loop.retraining import last_training
from annotation.loop.summary import summary_of
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role
from modeling.sampling.accuracy import FEWEST_CASES, WANTED_PRECISION

_DOUBTS_PER_PAGE = 15
_LAST_PAGE = "last_bulk_page"


class EntitiesField(forms.TypedMultipleChoiceField):
    def __init__(self) -> None:
        super().__init__(coerce=int, required=False)

    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) <= len(str(LARGEST_INTEGER))


class ReviewForm(forms.Form):
    type = forms.CharField()
    listed = EntitiesField()
    struck = EntitiesField()


@project_page(Role.ADJUDICATOR)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    summary = summary_of(member.project)
    page = page_of(request, doubted_items(member), _DOUBTS_PER_PAGE, pages_ahead=10)
    context = summary | {
        "questions": [one | {"chart": charts.learning_curve(one["curve"])} for one in summary["questions"]],
        "reliability": charts.reliability(summary["calibration"]),
        "per_type": [row | {"plot": charts.interval(row)} for row in summary["per_type"]],
        "training": last_training(member.project),
        "page": page,
        "doubts": list(map(describe, page)),
        "tree": tree_of(member.project),
    }
    return render(request, "loop/home.html", context)


def _to_type(member: Member, type_name: str) -> HttpResponse:
    return redirect(reverse("loop:bulk", args=[member.project.slug], query={"type": type_name}))


def _save(request: HttpRequest, member: Member) -> HttpResponse:
    values = valid_data(ReviewForm(request.POST))
    done = bulk.review(member, values["type"], {*values["listed"]} - {*values["struck"]}, values["struck"])
    counts = {outcome: len(entities) for outcome, entities in done.items()}
    messages.success(request, _("Confirmed: %(kept)d. Struck out: %(struck)d.") % counts)
    if done["skipped"]:
        messages.warning(request, _("Left as they were, since they can no longer be reviewed: %(skipped)d.") % counts)
    request.session[f"{_LAST_PAGE}:{member.project.pk}"] = [values["type"], done["kept"] + done["struck"]]
    return _to_type(member, values["type"])


@never_cache
@project_page(Role.ADJUDICATOR)
def bulk_review(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _save(request, member)
    offered, asked = bulk.offer(member), request.GET.get("type", "")
    chosen = asked if asked in offered.entities else next(iter(offered.entities), "")
    context = {
        "offer": offered,
        "groups": [(name, len(entities)) for name, entities in offered.entities.items()],
        "type": tree_of(member.project).get(chosen),
        "rows": bulk.page_of(offered, chosen),
        "can_undo": f"{_LAST_PAGE}:{member.project.pk}" in request.session,
        "wanted": WANTED_PRECISION,
        "fewest": FEWEST_CASES,
        "tree": tree_of(member.project),
    }
    return render(request, "loop/bulk.html", context)


@require_POST
@project_page(Role.ADJUDICATOR)
def undo(request: HttpRequest, member: Member) -> HttpResponse:
    type_name, entities = request.session.pop(f"{_LAST_PAGE}:{member.project.pk}", ("", []))
    bulk.take_back(member, entities)
    if entities:
        messages.success(request, _("The last page was taken back."))
    return _to_type(member, type_name)
