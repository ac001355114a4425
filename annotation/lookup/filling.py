"""Filling the knowledge base from Wikipedia, in slices short enough to share the network worker."""

from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.jobs.models import UNFINISHED, Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.knowledge.linking import link_entities
from annotation.lookup.client import Client, NotNowError, pause
from annotation.lookup.models import LookupSettings, Pace
from annotation.lookup.steps import Steps, names_due, pages_due
from annotation.outbound import OutboundError
from annotation.projects.models import Project, User

SLICE_SECONDS = 6.0


def is_due(project: Project) -> bool:
    """Whether look-ups are on, there is something to ask, and a slice that started now could ask it."""
    return (
        LookupSettings.of(project).enabled
        and Pace.current().not_before < timezone.now() + timedelta(seconds=SLICE_SECONDS)
        and (pages_due(project).exists() or names_due(project).exists())
    )


def enqueue_if_enabled(project: Project, user: User | None = None) -> Job | None:
    return enqueue(project, JobKind.LOOK_UP, user) if is_due(project) else None


def enqueue_due() -> None:
    """Take the work up again after a pause that was longer than a slice, or when names are a week old."""
    busy = Job.objects.filter(kind=JobKind.LOOK_UP, state__in=UNFINISHED).values("project")
    for project in Project.objects.filter(lookup__enabled=True).exclude(pk__in=busy):
        enqueue_if_enabled(project)


def _work(run: Run, steps: Steps) -> None:
    while steps.client.seconds_left > 0 and LookupSettings.of(run.project).enabled:
        run.progress(1 - steps.client.seconds_left / SLICE_SECONDS)
        try:
            if not steps.take_one():
                return
        except NotNowError:
            return
        except (KeyError, TypeError, AttributeError, ValueError):
            pause(OutboundError(_("The reply is not that of a MediaWiki API."), "bad_reply"))
            return
        Pace.objects.exclude(failures=0).update(failures=0, problem="")


def look_up(run: Run) -> dict[str, Any]:
    project = run.project
    steps = Steps(project, Client(LookupSettings.of(project).contact, SLICE_SECONDS))
    _work(run, steps)
    link_entities(project, only=steps.changed)
    if not run.job.foreground:
        enqueue_if_enabled(project, run.user)
    return {"requests": steps.client.requests}
