"""Coordinates for the SVG charts. Horizontal ones are percentages, so a chart fits any width with its text unscaled."""

import math
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from django.utils.translation import gettext as _

from annotation.reports.wording import BANDS, REASONS, SHORT_REASONS, band_of, number

_TREND_TOP, _TREND_HEIGHT = 12, 150


def percent(share: float) -> str:
    return f"{100 * min(max(share, 0), 1):.1f}%"


@dataclass(frozen=True)
class Row:
    """An estimate as a page shows it. `link` leads to its items."""

    title: Any
    estimate: dict[str, Any]
    link: str = ""
    unit: str = "coefficient"

    @property
    def value(self) -> str:
        return "" if self.estimate["value"] is None else number(self.estimate["value"], self.unit)

    @property
    def interval(self) -> str:
        return _("%(low)s to %(high)s") % {end: number(self.estimate[end], self.unit) for end in ("low", "high")}

    @property
    def reason(self) -> str:
        return str(REASONS[self.estimate["reason_code"]])

    @property
    def short_reason(self) -> str:
        return str(SHORT_REASONS[self.estimate["reason_code"]])

    @property
    def band(self) -> int:
        return band_of(self.estimate["value"])

    @property
    def band_name(self) -> str:
        return str(BANDS[self.band][1])

    @property
    def plot(self) -> dict[str, str] | None:
        """Places on an axis from 0 to 1."""
        if not self.value or self.unit not in ("coefficient", "percent"):
            return None
        return {part: percent(self.estimate[part]) for part in ("value", "low", "high")}


def scale() -> list[dict[str, Any]]:
    """The named bands behind the headline."""
    return [
        {"band": band, "x": percent(start), "end": percent(end), "tick": f"{end:g}"}
        for band, ((start, _name), (end, _name)) in enumerate(pairwise(BANDS), 1)
    ]


def trend(periods: list[Row]) -> dict[str, Any] | None:
    """Kappa and its interval in each period, whose title is its first day."""
    defined = [(date.fromisoformat(row.title), row) for row in periods if row.value]
    if len(defined) < 2:
        return None
    bottom = min(0, math.floor(2 * min(row.estimate["value"] for _day, row in defined)) / 2)
    first, last = defined[0][0], defined[-1][0]

    def height(value: float) -> str:
        return f"{_TREND_TOP + _TREND_HEIGHT * (1 - max(value, bottom)) / (1 - bottom):.1f}"

    points = [
        {"row": row, "x": percent(0.15 + 0.8 * ((day - first) / (last - first)))}
        | {part: height(row.estimate[part]) for part in ("value", "low", "high")}
        for day, row in defined
    ]
    ticks = [{"y": height(half / 2), "text": number(half / 2, "days")} for half in range(int(2 * bottom), 3)]
    return {"points": points, "segments": list(pairwise(points)), "ticks": ticks}
