from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.forms import bind, refusals_shown_on, valid_data
from annotation.jobs.models import UNFINISHED, JobKind
from annotation.knowledge.charts import charts_of
from annotation.knowledge.forms import CompareForm, UploadForm
from annotation.knowledge.models import Comparison
from annotation.knowledge.reading import current_snapshots
from annotation.knowledge.snapshots import start_comparison, start_deletion, start_upload
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role


@project_page(Role.ADJUDICATOR, write=Role.ADMIN)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, bind(request, UploadForm)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(start_upload(member, **form.cleaned_data))
    comparison = Comparison.objects.filter(project=project).select_related("earlier", "later").first()
    jobs = project.jobs.filter(kind__in=(JobKind.IMPORT_KB, JobKind.COMPARE_SNAPSHOTS)).defer("result").order_by("pk")
    context = {
        "form": form,
        "compare_form": CompareForm(project),
        "snapshots": project.snapshots.order_by("-as_of", "-looked_up"),
        "current": current_snapshots(project),
        "has_views": project.page_views.exists(),
        "has_foreign_titles": project.foreign_titles.exists(),
        "comparison": comparison,
        "charts": comparison and charts_of(comparison.figures),
        "tables": project.baseline_tables.order_by("labels"),
        "job": jobs.filter(state__in=UNFINISHED).first() or jobs.last(),
    }
    return render(request, "knowledge/home.html", context)


@require_POST
@project_page(Role.ADMIN)
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    start_comparison(member, **valid_data(CompareForm(member.project, request.POST)))
    return redirect("knowledge:home", member.project.slug)


@require_POST
@project_page(Role.ADMIN)
def delete(request: HttpRequest, member: Member, snapshot: int) -> HttpResponse:
    start_deletion(member, get_object_or_404(member.project.snapshots, pk=snapshot))
    return redirect("knowledge:home", member.project.slug)
