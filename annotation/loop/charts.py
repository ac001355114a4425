"""Coordinates for the loop's SVG charts, which are drawn like those of the reports."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from annotation.reports.charts import percent

_TOP, _HEIGHT = 10, 170
_LEFT, _WIDTH = 0.14, 0.81

Point = dict[str, Any]


def _chart(points: Sequence[Point], across: str, ticks: dict[float, str], bottom: float, top: float) -> dict[str, Any]:
    def x(value: float) -> str:
        return percent(_LEFT + _WIDTH * value / max(ticks))

    def y(value: float) -> str:
        return f"{_TOP + _HEIGHT * (top - value) / (top - bottom):.1f}"

    placed = [
        {"row": point, "x": x(point[across])} | {part: y(point[part]) for part in ("value", "low", "high")}
        for point in points
    ]
    levels = range(round(10 * bottom), round(10 * top) + 1, 2 if top - bottom > 0.5 else 1)
    return {
        "points": placed,
        "segments": list(pairwise(placed)),
        "levels": [{"y": y(tenth / 10), "text": f"{10 * tenth}%"} for tenth in levels],
        "ticks": [{"x": x(value), "text": text} for value, text in ticks.items()],
        "corners": {"x1": x(0), "y1": y(bottom), "x2": x(max(ticks)), "y2": y(top)},
    }


def learning_curve(curve: Sequence[Point]) -> dict[str, Any]:
    most = max(4, *(point["labels"] for point in curve))
    unit = 10 ** math.floor(math.log10(most / 4))
    step = unit * math.ceil(most / 4 / unit)
    ticks: dict[float, str] = {labels: f"{labels:,}" for labels in range(0, most + step, step)}
    bottom = math.floor(5 * min(point["low"] for point in curve)) / 5
    return _chart(curve, "labels", ticks, bottom, math.ceil(5 * max(point["high"] for point in curve)) / 5)


def reliability(bins: Sequence[Point]) -> dict[str, Any]:
    return _chart(bins, "p", {fifth / 5: f"{20 * fifth}%" for fifth in range(6)}, 0, 1)


def interval(share: Point) -> dict[str, str]:
    return {part: percent(share[part]) for part in ("value", "low", "high")}
