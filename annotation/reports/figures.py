"""Every figure of a report as one flat list, for spreadsheets and the terminal."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotation.reports.current import Report
from annotation.reports.wording import COEFFICIENTS, DAY_MEASURES


class Figure(NamedTuple):
    section: str
    group: str
    measure: str
    estimate: dict[str, Any]


def main_figures(report: Report) -> Iterator[Figure]:
    """The figures that a paper gives. Audit and assisted ones are there when they differ from the pooled."""
    yield from (Figure("pooled", "", name, report[name]) for name in COEFFICIENTS)
    if report.get("first_day"):
        yield from (Figure("pooled", "", name, report["first_day"][name]) for name in DAY_MEASURES)
    groups = ["coarse"] if report.get("coarse") else []
    groups += ["audit", "assisted"] if has_both_arms(report) else []
    yield from (Figure(group, "", name, report[group][name]) for group in groups for name in COEFFICIENTS)


def has_both_arms(report: Report) -> bool:
    return all(arm in report and _rated(report[arm]) for arm in ("audit", "assisted"))


def _rated(figures: Report) -> int:
    return figures["fleiss_kappa"]["items"] + figures["fleiss_kappa"]["items_left_out"]


def all_figures(report: Report) -> Iterator[Figure]:
    yield from main_figures(report)
    for arm in ("audit", "assisted"):
        yield Figure(arm, "", "matches_model", report[arm]["matches_model"])
        yield from _timing(arm, "", report[arm]["seconds"])
    yield from (Figure("assisted_minus_audit", "", name, gap) for name, gap in report["sway"].items())
    yield from _timing("pooled", "", report["seconds"])
    yield from _labels("label", report)
    if report["coarse"]:
        yield from _labels("coarse_label", report["coarse"])
    for period in report["periods"]:
        yield Figure("period", f"{period['from']}/{period['to']}", "fleiss_kappa", period["fleiss_kappa"])
    for guideline in report["guidelines"]:
        yield Figure("guideline", str(guideline["version"] or "mixed"), "fleiss_kappa", guideline["fleiss_kappa"])
    yield from _annotators(report)
    for section in ("items", "answers_left_out"):
        yield from (Figure(section, name, "count", {"value": count}) for name, count in report[section].items())


def _labels(section: str, level: Report) -> Iterator[Figure]:
    for row in level["categories"]:
        prevalence = {"value": row["prevalence"], "items": row["items"], "answers": row["answers"]}
        yield Figure(section, row["label"], "prevalence", prevalence)
        yield Figure(section, row["label"], "fleiss_kappa", row["kappa"])
        yield Figure(section, row["label"], "specific_agreement", row["agreement"])
    for pair in level["confused"]:
        yield Figure(section, " / ".join(pair["labels"]), "confused_items", {"value": pair["items"]})


def _annotators(report: Report) -> Iterator[Figure]:
    names = {person["id"]: person["name"] for person in report["annotators"]}
    for person in report["annotators"]:
        for measure in ("answers", "skipped", "late", "reliability"):
            yield Figure("annotator", person["name"], measure, {"value": person[measure]})
        yield from (
            Figure("annotator", person["name"], f"{gold}_accuracy", person[gold]) for gold in ("practice", "check")
        )
        yield from _timing("annotator", person["name"], person["seconds"])
    yield from (Figure("annotator", names[row["annotator"]], "kappa_without", row) for row in report["kappa_without"])
    for pair in report["cohen_kappa"]:
        yield Figure("pair", " / ".join(names[key] for key in pair["annotators"]), "cohen_kappa", pair)


def _timing(section: str, group: str, seconds: dict[str, Any] | None) -> Iterator[Figure]:
    if seconds:
        yield Figure(section, group, "median_seconds", {"value": seconds["median"], "answers": seconds["answers"]})
