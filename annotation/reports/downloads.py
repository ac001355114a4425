"""The report as a file. CSV and LaTeX are always in English; the HTML page is in the reader's language."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from django.contrib.staticfiles import finders
from django.http import Http404, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.http import content_disposition_header

from annotation.files.spreadsheet import csv_lines
from annotation.labeling.models import Campaign
from annotation.reports.current import Report, report_of
from annotation.reports.figures import Figure, all_figures, main_figures
from annotation.reports.methods import methods
from annotation.reports.page import Page
from annotation.reports.wording import MEASURES, number, unit_of

GROUP_TITLES = {"pooled": "All items", "coarse": "Coarse types", "audit": "Audit (blind)", "assisted": "Assisted"}
_CSV_FIELDS = ["value", "low", "high", "items", "answers", "items_left_out"]
_LATEX = str.maketrans({"%": r"\%", "−": "$-$", "“": "``", "”": "''"})
_STYLES = ["css/base.css", "css/components.css", "css/report.css"]


@translation.override("en")
def as_csv(campaign: Campaign, report: Report) -> str:
    rows: list[list] = [["section", "group", "measure", *_CSV_FIELDS, "note"]]
    rows += [[*key, *map(estimate.get, _CSV_FIELDS), estimate.get("reason")] for *key, estimate in all_figures(report)]
    about = {
        "campaign": report["campaign"]["name"],
        "built_at": report["built_at"],
        "answers_hash": report["answers_hash"],
        "methods": methods(report),
    }
    rows += [["about", "", name, *[None] * len(_CSV_FIELDS), text] for name, text in about.items()]
    return "".join(csv_lines(rows))


@translation.override("en")
def as_latex(campaign: Campaign, report: Report) -> str:
    """Users' text appears only in a comment, so the file compiles whatever it holds."""
    name = re.sub(r"[\s\x00-\x1f\x7f]+", " ", report["campaign"]["name"])
    lines = [
        f"% Firstday agreement report, {report['built_at']}: {name}",
        f"% SHA-256 of the answers: {report['answers_hash'] or 'none until the campaign is closed'}",
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"\centering",
        r"\begin{tabular}{lrcrr}",
        r"\toprule",
        r"Measure & Value & 95\% interval & Items & Left out \\",
        *_latex_rows(report),
        r"\bottomrule",
        r"\end{tabular}",
        r"\caption{Agreement between annotators.}",
        rf"\label{{tab:agreement-{campaign.pk}}}",
        r"\end{table}",
        "",
        r"\paragraph{Agreement.}",
        methods(report).translate(_LATEX),
    ]
    return "\n".join(lines) + "\n"


def _latex_rows(report: Report) -> Iterator[str]:
    for section, figures in groupby(main_figures(report), lambda figure: figure.section):
        yield rf"\midrule \multicolumn{{5}}{{l}}{{\emph{{{GROUP_TITLES[section]}}}}} \\"
        for figure in figures:
            title, value, interval, *counts = cells(figure)
            if figure.estimate["value"] is None:
                interval = rf"\parbox[t]{{9em}}{{\raggedright\footnotesize {interval}}}"
            yield " & ".join([title, value, interval, *counts]).translate(_LATEX) + r" \\"


def cells(figure: Figure) -> list[str]:
    """Measure, value, interval or reason, items, and items left out."""
    estimate, unit = figure.estimate, unit_of(figure.measure).replace("coefficient", "precise")
    if estimate["value"] is None:
        value, interval = "undefined", estimate["reason"]
    else:
        value, low, high = (number(estimate[part], unit) for part in ("value", "low", "high"))
        interval = f"[{low}, {high}]"
    return [str(MEASURES[figure.measure]), value, interval, f"{estimate['items']:,}", f"{estimate['items_left_out']:,}"]


def as_html(campaign: Campaign, report: Report) -> str:
    styles = "".join(Path(str(finders.find(name))).read_text(encoding="utf-8") for name in _STYLES)
    return render_to_string("reports/standalone.html", {"page": Page(campaign, report), "styles": styles})


FORMATS: dict[str, tuple[str, Callable[[Campaign, Report], str]]] = {
    "csv": ("text/csv", as_csv),
    "tex": ("application/x-tex", as_latex),
    "html": ("text/html", as_html),
}


def download(campaign: Campaign, extension: str) -> HttpResponse:
    if extension not in FORMATS:
        raise Http404
    content_type, write = FORMATS[extension]
    name = f"{campaign.project.slug}-campaign-{campaign.pk}-agreement.{extension}"
    return HttpResponse(
        write(campaign, report_of(campaign)),
        content_type=f"{content_type}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
