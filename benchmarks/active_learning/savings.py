"""How many times more answers one learning curve needs than another."""

from collections.abc import Sequence

import numpy as np
from sklearn.isotonic import isotonic_regression

from benchmarks.active_learning.replay import Curve

_HALF_POOL = -2
_RESAMPLES = 500

Line = tuple[np.ndarray, np.ndarray]


def mean_line(curves: Sequence[Curve], entities: np.ndarray | slice = slice(None)) -> Line:
    """Answers and accuracy after each round, averaged over the seeds."""
    accuracy = np.mean([curve.right[:, entities].mean(1) for curve in curves], 0)
    return np.mean([curve.answers for curve in curves], 0), accuracy


def _needed(answers: np.ndarray, accuracy: np.ndarray, goal: float) -> float:
    """Where a rising line first reaches `goal`; all the answers if it never does."""
    end = min(int(np.searchsorted(accuracy, goal)), len(answers) - 1)
    start = max(end - 1, 0)
    return max(1.0, float(np.interp(goal, accuracy[start : end + 1], answers[start : end + 1])))


def _ratio(baseline: Line, rival: Line) -> float:
    # Both lines are made monotone, so that a lucky round does not count as reaching the goal.
    slow, fast = ((answers, isotonic_regression(accuracy)) for answers, accuracy in (baseline, rival))
    goal = slow[1][_HALF_POOL]
    return _needed(*slow, goal) / _needed(*fast, goal)


def saving(baseline: Sequence[Curve], rival: Sequence[Curve]) -> dict[str, float]:
    """To the baseline's accuracy at half the pool. The 95% interval resamples both seeds and test entities."""
    chance, size = np.random.default_rng(0), baseline[0].right.shape[1]
    ratios = []
    for _ in range(_RESAMPLES):
        seeds, entities = (np.asarray(chance.choice(count, count)) for count in (len(baseline), size))
        ratios.append(_ratio(*(mean_line([side[seed] for seed in seeds], entities) for side in (baseline, rival))))
    low, high = np.quantile(ratios, [0.025, 0.975]).tolist()
    return {"value": _ratio(mean_line(baseline), mean_line(rival)), "low": low, "high": high}
