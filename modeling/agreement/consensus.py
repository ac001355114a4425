"""The likeliest true label of each item, weighing annotators by how reliable they appear.

This is Dawid and Skene's (1979) model: each annotator has a confusion matrix. Every row of it has a Dirichlet prior
centred on that annotator's overall accuracy, which in turn starts from a common prior. Someone with few answers is
therefore treated like everyone else, and the result falls back to a majority vote. An item is judged on counts that
leave the item itself out, so that a rare label cannot vouch for itself.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from modeling.agreement.ratings import Codes, Floats, Ratings, Row

PRIOR_ACCURACY = 0.7
ACCURACY_WEIGHT = 10.0  # how many answers the prior on an annotator's accuracy is worth
CELL_WEIGHT = 2.0  # likewise for a row of the confusion matrix, per cell in it
FEW_LABELS = 8  # with more labels than this, only those given to an item are weighed one by one
MAX_ROUNDS = 100
TOLERANCE = 1e-3  # the mean change of an item's probabilities at which to stop


@dataclass(frozen=True)
class Consensus:
    labels: dict[Any, tuple[Any, float]]  # item: its label and the probability of that label
    reliability: dict[Any, float]  # annotator: the estimated share of their answers that are right


def dawid_skene(rows: Iterable[Row]) -> Consensus:
    """Takes (item, annotator, label) rows. Of several rows for one item and annotator, the last one counts."""
    ratings = Ratings.from_rows(rows)
    if not len(ratings):
        return Consensus({}, {})
    model = DawidSkene(ratings)
    best, confidence = model.best_labels()
    labels = zip((ratings.labels[code] for code in best), confidence.tolist(), strict=True)
    return Consensus(
        dict(zip(ratings.items, labels, strict=True)),
        dict(zip(ratings.annotators, model.accuracy.tolist(), strict=True)),
    )


class DawidSkene:
    """Fits on construction. A candidate is an (item, possible true label); a link joins it to an answer there."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings = ratings
        table, labels = ratings.table, len(ratings.labels)
        self.raters = table.sum(axis=1)
        candidates = sparse.csr_array(np.outer(self.raters, np.ones(labels))) if labels <= FEW_LABELS else table
        sizes = np.diff(candidates.indptr)
        self.item = np.repeat(np.arange(len(sizes)), sizes)
        self.truth = candidates.indices.astype(np.int64)

        links = sizes[ratings.item]
        answer = np.repeat(np.arange(len(ratings)), links)
        self.candidate = np.arange(len(answer)) + (candidates.indptr[ratings.item] - np.cumsum(links) + links)[answer]
        self.annotator, given, truth = ratings.annotator[answer], ratings.label[answer], self.truth[self.candidate]
        self.right = given == truth
        self.row = self.annotator * labels + truth
        self.cell = np.unique(self.row * labels + given, return_inverse=True)[1]
        self.answers = np.bincount(ratings.annotator, minlength=len(ratings.annotators))

        self.votes = np.bincount(self.candidate, self.right)
        self.belief: Floats = self.votes / self.raters[self.item]
        for _ in range(MAX_ROUNDS):
            previous, self.belief = self.belief, self._update()
            if np.abs(self.belief - previous).sum() < TOLERANCE * np.count_nonzero(self.raters):
                break

    @property
    def accuracy(self) -> Floats:
        """Per annotator, the posterior mean of the share of their answers that are right."""
        right = np.bincount(self.annotator, self.belief[self.candidate] * self.right, len(self.answers))
        return (right + ACCURACY_WEIGHT * PRIOR_ACCURACY) / (self.answers + ACCURACY_WEIGHT)

    def best_labels(self) -> tuple[Codes, Floats]:
        """Per item, the likeliest of the labels given to it, and its probability. A tie goes to the first seen."""
        order = np.lexsort((-self.belief.round(9), self.votes == 0, self.item))
        best = order[np.flatnonzero(np.diff(self.item, prepend=-1))]
        return self.truth[best], self.belief[best]

    def _update(self) -> Floats:
        ratings, items, labels = self.ratings, len(self.raters), len(self.ratings.labels)
        accuracy = self.accuracy
        slip = (1 - accuracy) / max(labels - 1, 1)
        own = self.belief[self.candidate]
        centre = np.where(self.right, accuracy[self.annotator], slip[self.annotator])
        in_cell = np.bincount(self.cell, own)[self.cell] - own
        in_row = np.bincount(self.row, own)[self.row] - own
        likelihood = np.log((in_cell + CELL_WEIGHT * labels * centre) / (in_row + CELL_WEIGHT * labels))

        seen = np.bincount(self.truth, self.belief, labels) + 1
        prior = seen[self.truth] - self.belief
        score = np.log(prior) + np.bincount(self.candidate, likelihood)
        # The labels that are not an item's candidates count as one, on which every annotator slipped.
        others = np.maximum(seen.sum() - np.bincount(self.item, seen[self.truth], items), 0)
        others_score = np.bincount(ratings.item, np.log(slip)[ratings.annotator], items)

        top = others_score.copy()
        np.maximum.at(top, self.item, score)
        weight = np.exp(score - top[self.item])
        total = np.bincount(self.item, weight, items) + (labels > FEW_LABELS) * others * np.exp(others_score - top)
        return weight / total[self.item]
