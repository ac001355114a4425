"""Validation by time: no model is scored on rows that are older than its training rows."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import TypeVar

Item = TypeVar("Item")

BLOCKS = 4


def forward_splits(items: Sequence[Item], days: Sequence[date]) -> Iterator[tuple[list[Item], list[Item]]]:
    """Each block of time but the first as a test set, with everything from earlier days as its training set."""
    starts = [days[len(days) * block // BLOCKS] for block in range(1, BLOCKS)]
    dated = list(zip(items, days, strict=True))
    for start, end in zip(starts, [*starts[1:], date.max], strict=True):
        yield [item for item, day in dated if day < start], [item for item, day in dated if start <= day < end]
