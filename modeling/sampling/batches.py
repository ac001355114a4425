"""Keeping near-duplicates out of one batch. They are equally uncertain, and one answer teaches as much as all."""

from collections import deque
from collections.abc import Sequence

from modeling.duplicates import group_duplicates

BATCH = 25
_SPARE = 5

# Candidates that were found alike. They enter successive batches, one at a time.
Lane = deque[int]


def spread(ranking: Sequence[int], texts: Sequence[Sequence[str]]) -> list[int]:
    """Put off each candidate that shares a near-equal text with one ahead of it in its batch.

    A batch takes such a candidate only when nothing else is left.
    """
    waiting = deque(deque([index]) for index in ranking)
    order: list[int] = []
    while waiting:
        lanes: list[Lane] = []
        while waiting and len(lanes) < BATCH:
            fresh = [waiting.popleft() for _ in range(min(len(waiting), BATCH + _SPARE - len(lanes)))]
            lanes = _merged(lanes + fresh, texts)
        order += [lane.popleft() for lane in lanes[:BATCH]]
        waiting.extendleft(lane for lane in reversed(lanes) if lane)
    return order


def _merged(lanes: list[Lane], texts: Sequence[Sequence[str]]) -> list[Lane]:
    """Join each lane to an earlier one whose first candidate is like its own."""
    owned = [(number, text) for number, lane in enumerate(lanes) for text in texts[lane[0]]]
    groups_of: list[list[int]] = [[] for _ in lanes]
    for group, members in enumerate(group_duplicates([text for _, text in owned])):
        for member in members:
            groups_of[owned[member][0]].append(group)
    holders: dict[int, Lane] = {}
    kept = []
    for lane, groups in zip(lanes, groups_of, strict=True):
        if holder := next((holders[group] for group in groups if group in holders), None):
            holder.extend(lane)
        else:
            kept.append(lane)
            holders |= dict.fromkeys(groups, lane)
    return kept
