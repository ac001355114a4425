"""Running a job inside a command, with a progress bar on stderr."""

import time
from typing import Any

from django.utils import timezone
from rich.console import Console
from rich.progress import Progress

from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.running import run_job
from annotation.jobs.sweeping import recover_stalled
from annotation.projects.models import Project


def run_in_foreground(project: Project, kind: JobKind, **params: Any) -> dict[str, Any]:
    job = Job.objects.create(project=project, kind=kind, params=params, foreground=True, heartbeat_at=timezone.now())
    with Progress(console=Console(stderr=True), redirect_stdout=False) as display:
        bar = display.add_task(str(kind.label), total=1)
        while not job.is_finished:
            if run_job(job.pk, lambda share: display.update(bar, completed=share, description=str(kind.label))):
                display.update(bar, completed=1)
            else:
                display.update(bar, description=f"{kind.label}: waiting for another run to end")
                Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now())
                recover_stalled()
                time.sleep(0.5)
            job.refresh_from_db()
    if job.state != JobState.DONE:
        raise RefusalError(job.error or "The job was cancelled.", job.error_code)
    return job.result
