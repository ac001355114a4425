from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.jobs.kinds import queue_of
from annotation.jobs.models import JobKind, JobState
from annotation.jobs.presence import live_queues
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.labeling.models import Campaign
from annotation.labeling.progress import progress_of
from annotation.reports.models import Draft

Report = dict[str, Any]

LARGE = 20_000  # items or answers
_FRESH = timedelta(minutes=1)


def report_of(campaign: Campaign) -> Report:
    """The report that was stored when the campaign closed, or else a fresh one."""
    if campaign.frozen_report:
        return campaign.frozen_report
    from annotation.reports.build import build_report  # SciPy stays out of web processes until it is needed.

    return build_report(campaign)


def is_drafted(campaign: Campaign) -> bool:
    """Whether the page shows what a worker computed, rather than computing it."""
    if campaign.frozen_report:
        return False
    progress = progress_of(campaign)
    return max(progress.items, progress.answers) > LARGE and live_queues()[queue_of(JobKind.REPORT)] > 0


def draft_of(campaign: Campaign) -> tuple[Draft | None, bool]:
    """The latest draft, and whether a newer one is on its way."""
    draft = Draft.objects.filter(campaign=campaign).first()
    jobs = campaign.project.jobs.filter(kind=JobKind.REPORT, params__campaign=campaign.pk)
    last = jobs.order_by("pk").last()
    if last is None or (last.finished_at and last.finished_at < timezone.now() - _FRESH):
        last = enqueue(campaign.project, JobKind.REPORT, campaign=campaign.pk)
    if draft is None and last.is_finished and last.state != JobState.DONE:
        raise RefusalError(_("The report could not be computed: %s") % (last.error or last.get_state_display()))
    return draft, draft is None or not last.is_finished


def report_job(run: Run) -> dict[str, Any]:
    campaign = run.project.campaigns.get(pk=run.params["campaign"])
    Draft.objects.update_or_create(campaign=campaign, defaults={"report": report_of(campaign)})
    return {}
