"""Running a job inside a command, with a progress bar on stderr."""

import time
from typing import Any

from django.utils import timezone

from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.running import run_job
from annotation.jobs.sweeping import recover_stalled
from annotation.progress_bar import progress_bar
from annotation.projects.models import Project


def run_in_foreground(project: Project, kind: JobKind, **params: Any) -> dict[str, Any]:
    job = Job.objects.create(project=project, kind=kind, params=params, foreground=True, heartbeat_at=timezone.now())
    with progress_bar(str(kind.label)) as progress:
        while not job.is_finished:
            if not run_job(job.pk, progress):
                progress(0, "(waiting for another run to end)")
                Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now())
                recover_stalled()
                time.sleep(0.5)
            job.refresh_from_db()
        if job.state != JobState.DONE:
            raise RefusalError(job.error or "The job was cancelled.", job.error_code)
    return job.result
