from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from annotation.corpus.tree import tree_of
from annotation.labeling import guidelines
from annotation.labeling.models import KindName, SkipReason
from annotation.labeling.progress import answered_by
from annotation.labeling.views.campaigns import campaign_or_404
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


@never_cache
@project_page(Role.ANNOTATOR)
def workbench(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found, tree = campaign_or_404(member, campaign), tree_of(member.project)
    guideline = guidelines.current(found)
    setup = {
        "kind": found.kind,
        "user": member.user.username,
        # The time tells this campaign from one with the same id in an instance that was set up anew.
        "outbox": f"firstday:{member.user.pk}:{found.pk}:{found.created_at.timestamp()}",
        "api": reverse("api:campaign", args=[member.project.slug, found.pk]),
        "guideline": guideline.version,
        "answered": answered_by(member.user, found),
        "types": tree.for_browser() if found.kind in (KindName.TYPE, KindName.FIRST_DAY) else [],
    }
    context = {"campaign": found, "setup": setup, "guideline": guideline, "skip_reasons": SkipReason.choices}
    return render(request, "labeling/workbench.html", context | {"guideline_html": guidelines.render(guideline.text)})
