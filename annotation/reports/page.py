"""A report arranged for its page: names in the reader's language, and a link from every figure to its items."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.corpus.tree import tree_of
from annotation.labeling.kinds import KINDS
from annotation.labeling.models import Campaign, Outcome
from annotation.reports import charts
from annotation.reports.charts import Row, percent
from annotation.reports.current import Report
from annotation.reports.figures import has_both_arms
from annotation.reports.methods import methods
from annotation.reports.wording import ARMS, COEFFICIENTS, DAY_MEASURES, LEFT_OUT, MEASURES, number, unit_of

FEW_ITEMS = 30
WIDE_INTERVAL = 0.4
DOMINANT = 0.9


class Page:
    def __init__(self, campaign: Campaign, report: Report, *, linked: bool = False) -> None:
        self.campaign, self.report, self.linked = campaign, report, linked
        self._tree = tree_of(campaign.project)
        self._items_url = reverse("reports:items", args=[campaign.project.slug, campaign.pk]) if linked else ""
        self._names = {person["id"]: person["name"] for person in report["annotators"]}
        self.built_at = datetime.fromisoformat(report["built_at"])
        self.methods = methods(report)
        self.scale = charts.scale()
        self.measures = self._rows(report, COEFFICIENTS)
        self.headline, self.raw_agreement = self.measures[0], self.measures[-1]

    def link(self, **selection: Any) -> str:
        return f"{self._items_url}?{urlencode(selection, doseq=True)}".rstrip("?") if self.linked else ""

    def label(self, label: str) -> str:
        return KINDS[self.campaign.kind].label_text(label, self._tree)

    def _rows(self, figures: Report, names: list[str], **selection: Any) -> list[Row]:
        return [Row(MEASURES[name], figures[name], self.link(**selection), unit_of(name)) for name in names]

    def notes(self) -> Iterator[str]:
        """What the reader must know before quoting the headline."""
        report = self.report
        if any(person["simulated"] and person["answers"] for person in report["annotators"]):
            yield _("Some of the annotators are simulated.")
        if not self.headline.value:
            return
        kappa = self.headline.estimate
        if kappa["items"] < FEW_ITEMS or kappa["high"] - kappa["low"] > WIDE_INTERVAL:
            yield _("This figure is still rough. More items will narrow its interval.")
        if report["categories"] and (top := report["categories"][0])["prevalence"] >= DOMINANT:
            text = _("“%(label)s” is %(share)s of the answers, which holds kappa down. Gwet's AC1 is %(ac1)s.")
            share, ac1 = number(top["prevalence"], "percent"), number(report["gwet_ac1"]["value"])
            yield text % {"label": self.label(top["label"]), "share": share, "ac1": ac1}
        if report["first_day"]:
            yield _("People rarely pick the same day by chance, so this kappa is close to raw agreement.")
        if report["assisted"]["matches_model"]["items"]:
            yield _("Suggestions can make people agree. Only the audit items were answered blind.")

    @cached_property
    def arms(self) -> list[dict[str, Any]]:
        if not has_both_arms(self.report):
            return []
        return [
            {
                "title": title,
                "rows": self._rows(self.report[arm], COEFFICIENTS, arm=arm)
                + self._rows(self.report[arm], ["matches_model"], arm=arm, proposed=1),
                "seconds": self.report[arm]["seconds"],
            }
            for arm, title in ARMS.items()
        ]

    def sway(self) -> dict[str, Any]:
        gaps = self.report["sway"]
        matches = Row("", gaps["matches_model"], self.link(proposed=1, unpicked=1), "points")
        return {
            "matches": matches,
            "kappa": Row("", gaps["fleiss_kappa"], self.link(unpicked=1), "gap"),
            "clear": matches.value and matches.estimate["low"] > 0,
        }

    def first_day(self) -> dict[str, Any]:
        days = self.report["first_day"]
        bars = []
        for band in days["distances"]:
            ends = {"apart": band["from"]} | ({} if band["to"] is None else {"apart_to": band["to"]})
            bars.append((distance_text(band["from"], band["to"]), band["pairs"], self.link(**ends)))
        rows = self._rows(days, DAY_MEASURES[:2]) + self._rows(days, DAY_MEASURES[2:], apart=0)
        return {"rows": rows, "distances": _bars(bars)}

    @cached_property
    def levels(self) -> list[dict[str, Any]]:
        if self.report["coarse"]:
            coarse = self._level(_("Coarse types"), self.report["coarse"], coarse=1)
            coarse["measures"] = self._rows(self.report["coarse"], COEFFICIENTS, coarse=1)
            return [coarse, self._level(_("Fine types"), self.report)]
        return [self._level(_("Each label"), self.report)] if self.report["categories"] else []

    def _level(self, title: str, figures: Report, **level: int) -> dict[str, Any]:
        labels = []
        for row in figures["categories"]:
            link = self.link(label=row["label"], **level)
            kappa, agreement = (
                Row(self.label(row["label"]), row["kappa"], link),
                Row("", row["agreement"], link, "percent"),
            )
            labels.append(row | {"kappa": kappa, "agreement": agreement, "share": number(row["prevalence"], "percent")})
        confused = [
            (" / ".join(map(self.label, pair["labels"])), pair["items"], self.link(label=pair["labels"], **level))
            for pair in figures["confused"]
        ]
        return {"title": title, "labels": labels, "confused": _bars(confused) if len(labels) > 2 else []}

    def annotators(self) -> Iterator[dict[str, Any]]:
        without = {row["annotator"]: row for row in self.report["kappa_without"]}
        for person in self.report["annotators"]:
            key, reliability = person["id"], person["reliability"]
            yield person | {
                **{
                    gold: Row("", person[gold], self.link(annotator=key, left_out=gold), "percent")
                    for gold in ("practice", "check")
                },
                "skips_link": self.link(annotator=key, left_out="skipped"),
                "link": self.link(annotator=key),
                "without": key in without and Row("", without[key], self.link(without=key)),
                "reliability": reliability and f"{reliability:.0%}",
            }

    def heat_map(self) -> dict[str, Any] | None:
        kappas = {frozenset(pair["annotators"]): pair for pair in self.report["cohen_kappa"]}
        people = [row["annotator"] for row in self.report["kappa_without"]]
        if not any(pair["items"] for pair in kappas.values()):
            return None
        rows = [
            {
                "name": self._names[one],
                "cells": [
                    Row(self._names[other], kappas[frozenset([one, other])], self.link(annotator=[other, one]))
                    for other in people[:place]
                ],
            }
            for place, one in enumerate(people)
        ]
        return {"names": [row["name"] for row in rows[:-1]], "rows": rows[1:]}

    @cached_property
    def periods(self) -> list[Row]:
        return [
            Row(period["from"], period["fleiss_kappa"], self.link(since=period["from"], until=period["to"]))
            for period in self.report["periods"]
        ]

    def trend(self) -> dict[str, Any] | None:
        return charts.trend(self.periods)

    def guidelines(self) -> list[Row]:
        return [
            Row(guideline_text(row["version"]), row["fleiss_kappa"], self.link(guideline=row["version"] or 0))
            for row in self.report["guidelines"]
        ]

    @cached_property
    def outcomes(self) -> dict[str, dict[str, Any]]:
        items = self.report["items"]
        bars = _bars([(title, items[outcome], self.link(outcome=outcome)) for outcome, title in Outcome.choices])
        return dict(zip(Outcome.values, bars, strict=True))

    def left_out(self) -> list[dict[str, Any]]:
        counts = self.report["answers_left_out"]
        return _bars([(title, counts[why], self.link(left_out=why)) for why, title in LEFT_OUT.items() if counts[why]])

    def disputes(self) -> Iterator[dict[str, Any]]:
        for dispute in self.report["disputes"]:
            link = reverse("labeling:item", args=[self.campaign.project.slug, dispute["item"]]) if self.linked else ""
            answers = [(self._names.get(one["annotator"]), self.label(one["label"])) for one in dispute["answers"]]
            yield {"entity": dispute["entity"], "link": link, "answers": answers}


def distance_text(low: int, high: int | None) -> str:
    if high is None:
        return _("%d or more days apart") % low
    if high <= 1 and low == high:
        return _("One day apart") if low else _("The same day")
    return _("%(low)d to %(high)d days apart") % {"low": low, "high": high}


def guideline_text(version: int | None) -> str:
    return _("Guideline version %d") % version if version else _("Mixed guideline versions")


def _bars(rows: list[tuple[Any, int, str]]) -> list[dict[str, Any]]:
    longest = max((count for _title, count, _link in rows), default=0) or 1
    return [
        {"title": title, "count": count, "link": link if count else "", "width": percent(count / longest)}
        for title, count, link in rows
    ]
