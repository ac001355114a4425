from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from annotation.jobs.models import UNFINISHED, JobKind
from annotation.jobs.presence import workers_are_up
from annotation.learning.versions import model_failure
from annotation.projects.models import Member

register = template.Library()

_FILTERS = {
    "outside_period": _("Not created in the period"),
    "ambiguous": _("The name has several senses"),
    "unambiguous": _("The name has one sense only"),
    "older_sense": _("Not the newest sense"),
    "untyped": _("No type in the project's tree"),
    "seen_before": _("Seen too often before the period"),
    "too_rare": _("Too few posts in the period"),
    "no_burst": _("No burst"),
}


@register.inclusion_tag("learning/status.html")
def model_status(member: Member, quiet: bool = False) -> dict[str, Any]:
    """Say why predictions may be missing. Unless `quiet`, the notice refreshes itself."""
    working = member.project.jobs.filter(kind=JobKind.ANALYZE, state__in=UNFINISHED).order_by("pk").first()
    if quiet and working and not member.project.entities.current().filter(prediction=None).exists():
        working = None  # A notice that cannot go away is worth its room only while rankings are missing.
    return {
        "member": member,
        "failure": model_failure(member.project),
        "working": working,
        "quiet": quiet,
        "workers_are_up": workers_are_up,
    }


@register.inclusion_tag("learning/funnel.html")
def funnel_table(funnel: dict[str, Any]) -> dict[str, Any]:
    return {"funnel": funnel, "removed": [(_FILTERS[reason], count) for reason, count in funnel["removed"]]}
