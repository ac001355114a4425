from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.jobs import queueing
from annotation.jobs.kinds import ROUTINE
from annotation.paging import page_of
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


@project_page(Role.ADJUDICATOR)
def jobs(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, member.project.jobs.exclude(kind__in=ROUTINE).select_related("user").order_by("-pk"))
    return render(request, "jobs/list.html", {"page": page, "busy": not all(job.is_finished for job in page)})


@project_page(Role.ADJUDICATOR)
def job(request: HttpRequest, member: Member, job: int) -> HttpResponse:
    return render(request, "jobs/job.html", {"job": get_object_or_404(member.project.jobs, pk=job)})


@require_POST
@project_page(Role.ADMIN)
def cancel(request: HttpRequest, member: Member, job: int) -> HttpResponse:
    target = get_object_or_404(member.project.jobs, pk=job)
    queueing.cancel(target)
    return redirect(target)
