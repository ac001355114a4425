"""One item as an adjudicator sees it: everyone's answers side by side."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.corpus.tree import tree_of
from annotation.forms import valid_data
from annotation.labeling import adjudication
from annotation.labeling.forms import GoldForm, RulingForm
from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.models import Answer, Item, KindName
from annotation.labeling.serving import present_item
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


def item_or_404(member: Member, item: int) -> Item:
    items = Item.objects.filter(campaign__project=member.project, campaign__desk=False).select_related(
        "campaign__project", "entity"
    )
    return get_object_or_404(items.defer("campaign__frozen_report"), pk=item)


def _timeline(item: Item, counted: list[Answer], days: list[Any]) -> dict[str, Any]:
    choosers: dict[str, list[str]] = {}
    for answer in counted:
        choosers.setdefault(answer.label, []).append(answer.user.username)
    pins = [{"day": day, "text": ", ".join(names)} for day, names in sorted(choosers.items()) if day != NEVER]
    return {"days": days, "pins": pins, "day": pins[0]["day"] if pins else None}


@project_page(Role.ADJUDICATOR)
def item(request: HttpRequest, member: Member, item: int) -> HttpResponse:
    found, tree = item_or_404(member, item), tree_of(member.project)
    if request.method != "POST" and adjudication.could_still_answer(member.user, found):
        return render(request, "labeling/reveal.html", {"item": found})
    adjudication.reveal(member.user, found)
    if request.method == "POST":
        return redirect("labeling:item", member.project.slug, found.pk)
    people = list(
        found.assignments.exclude(latest=None)
        .select_related("user", "latest", "second", "independent__user")
        .order_by("pk")
    )
    counted = [person.independent for person in people if person.independent]
    shown = present_item(found)
    context = {
        "item": found,
        "campaign": found.campaign,
        "shown": shown,
        "tree": tree,
        "people": people,
        "votes": Counter(answer.label for answer in counted).most_common(),
        "posts": [
            post | {"marked_by": [answer.user.username for answer in counted if post["key"] in answer.marked]}
            for post in shown["posts"]
        ],
        "timeline": _timeline(found, counted, shown["days"]) if found.campaign.kind == KindName.FIRST_DAY else None,
        "revisions": found.answers.select_related("user").defer("shown").order_by("pk"),
        "rulings": found.rulings.select_related("user").order_by("pk"),
        "ruling_form": RulingForm(found, tree, initial={"label": found.verdict}),
        "gold_form": GoldForm(found, tree),
    }
    return render(request, "labeling/item.html", context)


@require_POST
@project_page(Role.ADJUDICATOR)
def rule(request: HttpRequest, member: Member, item: int) -> HttpResponse:
    found = item_or_404(member, item)
    values = valid_data(RulingForm(found, tree_of(member.project), request.POST))
    adjudication.rule(member.user, found, request.POST.get("choice") or values["label"], values["note"])
    messages.success(request, _("Your ruling on “%s” is saved.") % found.entity.name)
    waiting = adjudication.awaiting_ruling(found.campaign)
    following = waiting.filter(position__gt=found.position).first() or waiting.first()
    return redirect("labeling:item", member.project.slug, following.pk) if following else redirect(found.campaign)


@require_POST
@project_page(Role.ADMIN)
def gold(request: HttpRequest, member: Member, item: int) -> HttpResponse:
    found = item_or_404(member, item)
    adjudication.set_gold(member.user, found, **valid_data(GoldForm(found, tree_of(member.project), request.POST)))
    messages.success(request, _("Saved."))
    return redirect("labeling:item", member.project.slug, found.pk)
