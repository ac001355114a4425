from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.errors import RefusalError
from annotation.projects.access import project_page
from annotation.projects.models import Member, Role
from annotation.reports.current import draft_of, is_drafted, report_of
from annotation.reports.downloads import download
from annotation.reports.forms import SelectionForm
from annotation.reports.page import Page


@project_page(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    found = get_object_or_404(member.project.campaigns, pk=campaign)
    if not is_drafted(found):
        return render(request, "reports/report.html", {"page": Page(found, report_of(found), linked=True)})
    draft, renewing = draft_of(found)
    if request.headers.get("HX-Request"):
        return HttpResponse(status=204) if renewing else HttpResponseClientRefresh()
    if draft is None:
        return render(request, "reports/waiting.html", {"campaign": found})
    return render(
        request, "reports/report.html", {"page": Page(found, draft.report, linked=True), "renewing": renewing}
    )


@project_page(Role.ADJUDICATOR)
def report_file(request: HttpRequest, member: Member, campaign: int, extension: str) -> HttpResponse:
    return download(get_object_or_404(member.project.campaigns, pk=campaign), extension)


@project_page(Role.ADJUDICATOR)
def items(request: HttpRequest, member: Member, campaign: int) -> HttpResponse:
    from annotation.reports.selection import select  # SciPy stays out of web processes until it is needed.

    found = get_object_or_404(member.project.campaigns, pk=campaign)
    form = SelectionForm(request.GET, found)
    if not form.is_valid():
        raise RefusalError(_("This link does not name a part of the report."))
    keys, withheld = select(found, form.cleaned_data)
    page = Paginator(keys, 50).get_page(request.GET.get("page"))
    rows = found.items.filter(pk__in=page.object_list).select_related("entity").defer("shown").order_by("pk")
    context = {"campaign": found, "form": form, "page": page, "items": rows, "withheld": withheld}
    return render(request, "reports/items.html", context)
