"""The pages on which a study is run."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from annotation.corpus.models import Stream
from annotation.corpus.tree import tree_of
from annotation.entities.filters import EntityFilter
from annotation.forms import bind, refusals_shown_on, valid_data
from annotation.labeling import campaigns, guidelines
from annotation.labeling.adjudication import NEEDS_RULING
from annotation.labeling.forms import CampaignForm, ExtendForm, GuidelineForm, StateForm
from annotation.labeling.models import Campaign, CampaignState, Outcome, Purpose
from annotation.labeling.progress import answered_by, progress_of
from annotation.loop.doubts import DOUBTED
from annotation.paging import page_of
from annotation.prepared import prepared
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role

_REGULAR = Q(purpose=Purpose.REGULAR)
ITEM_LISTS = {
    "all": (gettext_lazy("All items"), Q()),
    "ruling": (gettext_lazy("Adjudication queue"), _REGULAR & NEEDS_RULING),
    "doubted": (gettext_lazy("Doubted by the model"), DOUBTED),
    "settled": (gettext_lazy("Settled"), Q(outcome=Outcome.SETTLED)),
    "unsettled": (gettext_lazy("Without a verdict"), _REGULAR & ~Q(outcome=Outcome.SETTLED)),
    "gold": (gettext_lazy("Gold"), ~_REGULAR),
}


@prepared
def _campaign(project: int, campaign: int) -> QuerySet[Campaign]:
    return Campaign.objects.filter(project=project, pk=campaign, desk=False).defer("frozen_report")


def campaign_or_404(member: Member, campaign: int) -> Campaign:
    for found in _campaign(member.project.pk, campaign):
        found.project = member.project
        return found
    raise Http404


@project_page(Role.ANNOTATOR)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    listed = sorted(
        project.campaigns.filter(desk=False).defer("frozen_report").order_by("pk"),
        key=lambda one: one.state == CampaignState.CLOSED,
    )
    context = {
        "project": project,
        "stream": Stream.of(project),
        "entity_count": project.entities.current().count(),
        "campaigns": [(campaign, progress_of(campaign), answered_by(member.user, campaign)) for campaign in listed],
        "simulated": project.members.filter(user__simulated=True).exists(),
    }
    return render(request, "labeling/overview.html", context)


@project_page(Role.ADMIN)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    chosen, form = EntityFilter(member, request.GET).entities(), bind(request, CampaignForm)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(campaigns.create_campaign(member.project, member.user, chosen, **form.settings()))
    context = {"form": form, "chosen": chosen.count(), "title": _("New campaign"), "submit": _("Create the campaign")}
    return render(request, "labeling/new.html", context)


@project_page(Role.ADJUDICATOR)
def campaign(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found = campaign_or_404(member, campaign)
    shown = request.GET.get("show", "") if request.GET.get("show") in ITEM_LISTS else "all"
    items = found.items.filter(ITEM_LISTS[shown][1]).select_related("entity").defer("shown").order_by("position")
    context = {
        "campaign": found,
        "progress": progress_of(found),
        "tree": tree_of(member.project),
        "lists": [(name, title) for name, (title, _condition) in ITEM_LISTS.items()],
        "shown": shown,
        "page": page_of(request, items, pages_ahead=10 if shown == "doubted" else 100),
    }
    return render(request, "labeling/campaign.html", context)


@require_POST
@project_page(Role.ADMIN)
def change_state(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found = campaign_or_404(member, campaign)
    campaigns.change_state(member.user, found, valid_data(StateForm(request.POST))["state"])
    return redirect(found)


@project_page(Role.ADMIN)
def extend(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found = campaign_or_404(member, campaign)
    entity_filter = EntityFilter(member, request.GET)
    chosen, form = entity_filter.entities(), bind(request, ExtendForm, initial={"overlap": found.overlap})
    if form.is_valid():
        with refusals_shown_on(form):
            values = form.cleaned_data
            entities = chosen if values["add"] else chosen.none()
            added = campaigns.extend(member.user, found, entities, values["sample"], values["overlap"])
            messages.success(request, _("Items added: %d.") % added)
            return redirect(found)
    context = {"form": form, "filter": entity_filter, "chosen": chosen.count(), "back": found}
    return render(request, "labeling/extend.html", context | {"title": _("Extend the campaign"), "submit": _("Extend")})


@project_page(Role.ANNOTATOR, write=Role.ADMIN)
def guideline(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found = campaign_or_404(member, campaign)
    versions = list(found.guidelines.select_related("user").order_by("-version"))
    form = bind(request, GuidelineForm, initial={"text": versions[0].text})
    if form.is_valid():
        with refusals_shown_on(form):
            guidelines.revise(member.user, found, form.cleaned_data["text"])
            messages.success(request, _("Saved."))
            return redirect("labeling:guideline", member.project.slug, found.pk)
    rendered = [(version, guidelines.render(version.text)) for version in versions]
    return render(request, "labeling/guideline.html", {"campaign": found, "form": form, "versions": rendered})
