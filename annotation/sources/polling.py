"""Polling each source when it is due, and passing its new posts on to the analysis."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation import outbound
from annotation.errors import RefusalError
from annotation.jobs.models import UNFINISHED, JobKind, JobState
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import JobStoppedError, Run
from annotation.projects.models import Project
from annotation.sources.harvest import Harvest
from annotation.sources.models import Source
from annotation.sources.services import SERVICES
from annotation.sources.storing import store

_LONGEST_BACKOFF = 3600
_BETWEEN_SCANS = timedelta(minutes=1)
_LONGEST_REST = timedelta(minutes=30)


def enqueue_due() -> None:
    for source in Source.objects.filter(active=True, due_at__lte=timezone.now()).select_related("project"):
        enqueue(source.project, JobKind.POLL_SOURCE, source=source.pk)
    _pass_on_new_posts()


def _pass_on_new_posts() -> None:
    for project in Project.objects.filter(sources__unanalysed=True).distinct():
        if _has_rested(project):
            _start_scan(project)


def _has_rested(project: Project) -> bool:
    """An analysis is followed by a pause twice as long, so that a stream never takes over the worker."""
    now, jobs = timezone.now(), project.jobs.order_by("pk")
    scan = jobs.filter(kind=JobKind.SCAN).last()
    if scan and (scan.state in UNFINISHED or now < scan.created_at + _BETWEEN_SCANS):
        return False
    analysis = jobs.filter(kind=JobKind.ANALYZE).exclude(started_at=None).last()
    if analysis and analysis.started_at and analysis.finished_at:
        return now >= analysis.finished_at + min(2 * (analysis.finished_at - analysis.started_at), _LONGEST_REST)
    return analysis is None


@transaction.atomic
def _start_scan(project: Project) -> None:
    project.lock()
    project.sources.update(unanalysed=False)
    automatic = project.jobs.filter(kind__in=[JobKind.SCAN, JobKind.ANALYZE], user=None, state=JobState.DONE)
    automatic.filter(finished_at__lt=timezone.now() - timedelta(days=1)).delete()
    enqueue(project, JobKind.SCAN)  # It ends by asking for an analysis.


def poll_source(run: Run) -> dict[str, Any]:
    source = run.project.sources.filter(pk=run.params["source"], active=True, due_at__lte=timezone.now()).first()
    if source is None:
        return {}
    try:
        harvest, failure = Harvest(source), None
        try:
            SERVICES[source.service].collect(source, harvest)
        except RefusalError as refusal:
            failure = refusal
        result = _commit(run, harvest, failure)
    except JobStoppedError:
        raise
    except Exception as error:
        # The source must show the fault and back off, or it would be polled again at every tick.
        _commit(run, Harvest(source), RefusalError(f"The poll crashed ({type(error).__name__}). See the log."))
        raise
    _pass_on_new_posts()
    return result


@transaction.atomic
def _commit(run: Run, harvest: Harvest, failure: RefusalError | None) -> dict[str, Any]:
    run.project.lock()
    run.confirm()
    polled = harvest.source
    source = run.project.sources.select_for_update().filter(pk=polled.pk, url=polled.url).first()
    if source is None:  # It was removed, or pointed elsewhere, during the poll.
        return {}
    added, erased = store(harvest)
    source.cursor, source.behind = harvest.cursor, harvest.behind
    source.added += added
    source.erased += erased
    source.filtered += harvest.filtered
    source.unreadable += harvest.unreadable
    if added:
        source.last_post_at, source.unanalysed = timezone.now(), True
    if harvest.gap:
        source.gap_at = timezone.now()
    _schedule(source, failure, harvest.wait or getattr(failure, "retry_after", None))
    source.save()
    return {"added": added, "erased": erased}


def _schedule(source: Source, failure: RefusalError | None, wait: float | None) -> None:
    now, usual = timezone.now(), source.seconds_between_polls
    if failure is None:
        source.succeeded_at, source.failures, source.error = now, 0, ""
        pause = 0 if source.behind else usual
    elif failure.code == "rate_limited" and wait:
        source.failures, source.error, pause = 0, "", usual
    else:
        source.failures, source.error = source.failures + 1, str(failure)
        pause = outbound.backoff(source.failures, usual, max(usual, _LONGEST_BACKOFF))
    source.limited_until = now + timedelta(seconds=wait) if wait else None
    source.due_at = now + timedelta(seconds=max(pause, wait or 0))
