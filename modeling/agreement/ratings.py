"""The one input shape of every agreement statistic: who gave which label to which item."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Codes = NDArray[np.integer]
Floats = NDArray[Any]  # numpy declares a weighted bincount to return integers
Mask = NDArray[np.bool_]
Row = tuple[Hashable, Hashable, Hashable]


def encode(values: Iterable[Hashable]) -> tuple[Codes, list[Any]]:
    """Numbers the distinct values in order of appearance, and returns each value's number with the distinct values."""
    numbers: dict[Hashable, int] = {}
    codes = np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)
    return codes, list(numbers)


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry per answer, as positions in `items`, `annotators` and `labels`. Nobody answers an item twice."""

    item: Codes
    annotator: Codes
    label: Codes
    items: Sequence[Any]
    annotators: Sequence[Any]
    labels: Sequence[Any]
    cluster: Codes | None = None  # per item, the group that it was sampled with; intervals then allow for it
    # As Gwet defines kappa and AC1, an item's only answer still informs chance agreement. That can mislead: one such
    # answer with a rare label raises kappa, though nobody agreed with it.
    keep_lone_answers: bool = True

    @classmethod
    def from_rows(cls, rows: Iterable[Row], cluster_of: Callable[[Any], Hashable] | None = None) -> Self:
        """Reads (item, annotator, label) rows. Of several rows for one item and annotator, the last one counts."""
        last = {(item, annotator): label for item, annotator, label in rows}
        item, items = encode(item for item, _ in last)
        annotator, annotators = encode(annotator for _, annotator in last)
        label, labels = encode(last.values())
        cluster = encode(map(cluster_of, items))[0] if cluster_of else None
        return cls(item, annotator, label, items, annotators, labels, cluster)

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def table(self) -> sparse.csr_array:
        """Items by labels: how many annotators gave that label to that item."""
        shape = len(self.items), len(self.labels)
        return sparse.csr_array((np.ones(len(self)), (self.item, self.label)), shape=shape)

    def where(self, keep: Mask) -> Self:
        """The answers that `keep` marks. Items, annotators and labels keep their positions."""
        rows = np.flatnonzero(keep)
        return replace(self, item=self.item[rows], annotator=self.annotator[rows], label=self.label[rows])

    def relabel(self, group_of: Callable[[Any], Hashable]) -> Self:
        """The same answers under coarser labels."""
        group, groups = encode(map(group_of, self.labels))
        return replace(self, label=group[self.label], labels=groups)

    def pairs(self) -> tuple[Codes, Codes]:
        """The positions of every two answers to the same item."""
        order = np.argsort(self.item, kind="stable")
        item = self.item[order]
        first, second = [order[:0]], [order[:0]]
        for gap in range(1, np.bincount(item).max(initial=0)):
            same = np.flatnonzero(item[gap:] == item[:-gap])
            first.append(order[same])
            second.append(order[same + gap])
        return np.concatenate(first), np.concatenate(second)
