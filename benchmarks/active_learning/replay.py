"""One simulated campaign: ask, train, score the rest, order it again."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from benchmarks.active_learning.annotators import OVERLAP, asked, majority
from benchmarks.active_learning.tasks import Task
from modeling.sampling.batches import BATCH
from modeling.sampling.strategies import Candidate, order

ANNOTATOR_ACCURACY = 0.9
# Each seed draws its own pool. From one pool, a strategy would pick the same entities whatever the seed.
POOL_SHARE = 0.9
# The product trains after every batch. Here the rounds grow, to save computing time.
_GROWTH = 1.35
_GUESSES = 10


@dataclass(frozen=True)
class Setup:
    strategy: str
    team: bool = False  # three fallible annotators and an audit share, instead of one infallible annotator
    adaptive: bool = False

    @property
    def audit_share(self) -> float:
        return 0.2 * self.team


@dataclass(frozen=True)
class Curve:
    answers: list[int]
    right: np.ndarray  # rounds × test entities


def _round_ends(pool: int) -> list[int]:
    """Up to half the pool, and then all of it at once."""
    ends = [BATCH]
    while (end := max(ends[-1] + BATCH, round(ends[-1] * _GROWTH))) < pool // 2 - BATCH // 2:
        ends.append(end)
    return [*ends, pool // 2, pool]


def _replies(truth: int, cold: Tensor, chance: random.Random) -> list[int]:
    """A mistake is a plausible one: a wrong type, as likely as the cold start finds it."""
    weights = [0.0 if label == truth else probability for label, probability in enumerate(cold.tolist())]
    mistakes = chance.choices(range(len(weights)), weights, k=OVERLAP)
    return [truth if chance.random() < ANNOTATOR_ACCURACY else mistake for mistake in mistakes]


def _ordered(task: Task, strategy: str, rows: Sequence[int], shares: Tensor, labels: dict[int, int]) -> deque[int]:
    best = shares[rows].topk(_GUESSES)
    bags = [task.pool.examples[row].bag for row in rows]
    candidates = [
        Candidate(list(zip(map(str, columns), probabilities, strict=True)), texts=[bag.name, bag.posts[0].text])
        for bag, columns, probabilities in zip(bags, best.indices.tolist(), best.values.tolist(), strict=True)
    ]
    return deque(rows[index] for index in order(strategy, candidates, Counter(map(str, labels.values()))))


def replay(task: Task, setup: Setup, seed: int) -> Curve:
    """A seed fixes the pool, its shuffle, the audit entities and every reply, whatever the setup."""
    chance, truth = random.Random(seed), task.pool.truth.tolist()
    shares, tested = task.train_and_predict({}, task.pool, task.test)
    queue = chance.sample(range(len(truth)), round(POOL_SHARE * len(truth)))
    draws = [chance.random() for _ in truth]
    replies = [_replies(true, cold, chance) for true, cold in zip(truth, shares, strict=True)]
    # As in a campaign, audit entities and half as many again keep their places in the shuffle.
    placed = [setup.strategy == "random" or draw < 1.5 * setup.audit_share for draw in draws]
    picked = deque(row for row in queue if not placed[row])
    labels: dict[int, int] = {}
    start, answers, predictions = 0, [0], [tested.argmax(1)]
    for end in _round_ends(len(queue)):
        if picked:
            picked = _ordered(task, setup.strategy, list(picked), shares, labels)
        answers.append(answers[-1])
        for row in [row if placed[row] else picked.popleft() for row in queue[start:end]]:
            audit = draws[row] < setup.audit_share
            given = asked(replies[row], setup.adaptive and not audit) if setup.team else []
            verdict = majority(given) if given else None
            # Without a majority, as without a team, one more answer settles it: the true one.
            answers[-1] += len(given) + (verdict is None)
            if not audit:
                labels[row] = truth[row] if verdict is None else verdict
        tested, *scored = task.train_and_predict(labels, task.test, *[task.pool] * bool(picked))
        start, shares = end, scored[0] if scored else shares
        predictions.append(tested.argmax(1))
    return Curve(answers, np.array([(one == task.test.truth).numpy() for one in predictions]))
