"""Grouping reposts and near-duplicates, so that a person or a model reads each text once."""

import re
from collections.abc import Sequence

from modeling.text import fold

_REPOST_PREFIX = re.compile(r"^(?:rt @\w+:? ?)+")
_NOISE = re.compile(r"https?://\S+|@\w+|[\W_]+")
_DIGITS = re.compile(r"\d+")
_SHINGLE = 3
# High enough that one changed word in a headline keeps two posts apart.
_SIMILARITY = 0.9


def _core(text: str) -> str:
    folded = fold(text)
    return _NOISE.sub("", _REPOST_PREFIX.sub("", folded)) or folded


def group_duplicates(texts: Sequence[str]) -> list[list[int]]:
    """Partition the indexes of `texts` into groups of near-equal texts, each in the given order."""
    groups: list[list[int]] = []
    by_core: dict[str, list[int]] = {}
    # Texts with different numbers report different facts, so only those with equal numbers are compared.
    by_numbers: dict[tuple[str, ...], list[tuple[set[str], list[int]]]] = {}
    for index, text in enumerate(texts):
        core = _core(text)
        group = by_core.get(core)
        if group is None:
            shingles = {core[start : start + _SHINGLE] for start in range(max(1, len(core) - _SHINGLE + 1))}
            rivals = by_numbers.setdefault(tuple(_DIGITS.findall(core)), [])
            group = next((members for known, members in rivals if _similar(shingles, known)), None)
            if group is None:
                group = []
                groups.append(group)
                rivals.append((shingles, group))
            by_core[core] = group
        group.append(index)
    return groups


def _similar(first: set[str], second: set[str]) -> bool:
    if min(len(first), len(second)) < _SIMILARITY * max(len(first), len(second)):
        return False
    shared = len(first & second)
    return shared >= _SIMILARITY * (len(first) + len(second) - shared)
