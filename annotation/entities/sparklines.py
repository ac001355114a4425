"""Small pictures of when an entity was mentioned."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

_BARS, _HEIGHT = 40, 24


def sparkline(daily: Mapping[date, int], first: date | None, last: date | None) -> str:
    """An SVG path for a 120 by 24 box that spans the days from `first` to `last`."""
    bars: Counter[int] = Counter()
    for day, posts in daily.items():
        if first and last and first <= day <= last:
            bars[(day - first).days * _BARS // ((last - first).days + 1)] += posts
    highest = max(bars.values(), default=1)
    heights = {bar: max(2, round(_HEIGHT * (posts / highest) ** 0.5)) for bar, posts in bars.items()}
    return "".join(f"M{bar * 3} {_HEIGHT}v-{height}h2v{height}z" for bar, height in heights.items())
