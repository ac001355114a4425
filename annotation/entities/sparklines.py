"""Small pictures of when entities were mentioned, all on the stream's time scale."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from annotation.corpus.models import Stream

_BARS, _HEIGHT = 40, 24


def sparkline(daily: Mapping[date, int], stream: Stream) -> str:
    """An SVG path for a 120 by 24 box."""
    if not (daily and stream.first_day and stream.last_day):
        return ""
    days = (stream.last_day - stream.first_day).days + 1
    bars: Counter[int] = Counter()
    for day, posts in daily.items():
        bars[(day - stream.first_day).days * _BARS // days] += posts
    highest = max(bars.values())
    heights = {bar: max(2, round(_HEIGHT * (posts / highest) ** 0.5)) for bar, posts in bars.items()}
    return "".join(f"M{bar * 3} {_HEIGHT}v-{height}h2v{height}z" for bar, height in heights.items())
