"""Choosing which posts of a long timeline are worth encoding."""

import heapq
import math
from collections.abc import Mapping, Sequence

from ahocorasick_rs import AhoCorasick

_RECORDS = 20


def keyword_scores(folded: Sequence[str], wanted: Mapping[str, float]) -> list[float]:
    """For each folded text, the total weight of the `wanted` stems that it holds."""
    weights = list(wanted.values())
    find = AhoCorasick(list(wanted)).find_matches_as_indexes
    return [math.fsum(weights[stem] for stem in {stem for stem, _, _ in find(text)}) for text in folded]


def promising(scores: Sequence[float], limit: int) -> set[int]:
    """At most `limit` indexes: those that beat nearly all earlier scores, as a first use would, then the best."""
    leaders: list[float] = [0.0] * _RECORDS
    records = []
    for index, score in enumerate(scores):
        if score > leaders[0]:
            heapq.heapreplace(leaders, score)
            records.append(index)
    best = heapq.nlargest(limit, range(len(scores)), key=scores.__getitem__)
    return set(list(dict.fromkeys(records[: 2 * limit // 3] + best))[:limit])


def spread(size: int, limit: int) -> set[int]:
    """At most `limit` indexes at even steps from 0."""
    return set(range(0, size, math.ceil(size / limit)))
