from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.jobs.kinds import QUEUES, ROUTINE, SCHEDULER
from annotation.jobs.models import UNFINISHED, Job, JobState
from annotation.jobs.presence import live_queues, live_workers

_LISTED = 25


@login_required
def all_jobs(request: HttpRequest) -> HttpResponse:
    """The workers, and the jobs of every project."""
    if not request.user.is_superuser:
        raise PermissionDenied
    jobs = Job.objects.select_related("project", "user").order_by("-pk")
    # A job's parts start after it, so they are what its worker is seen to do.
    running = {job.worker: job for job in jobs.filter(state=JobState.RUNNING).reverse()}
    whole, served = jobs.filter(parent=None), live_queues()
    context = {
        "workers": [(worker, running.get(worker.name)) for worker in live_workers().order_by("name")],
        "unserved": [queue for queue in (*QUEUES, SCHEDULER) if not served[queue]],
        "unfinished": whole.filter(state__in=UNFINISHED).reverse()[:_LISTED],
        "failed": whole.filter(state=JobState.FAILED)[:_LISTED],
        "done": whole.filter(state=JobState.DONE).exclude(kind__in=ROUTINE)[:_LISTED],
    }
    return render(request, "jobs/instance.html", context)
