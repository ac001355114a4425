"""Micro-F1 from the cached predictions. With one type for each entity, it equals accuracy."""

from collections.abc import Sequence

import numpy as np

from benchmarks.typing.runs import result
from benchmarks.typing.splits import split
from benchmarks.typing.systems import BAG_SIZE, Run
from modeling.paper.baselines import majority_types

SEEDS = (0, 1, 2)
_RESAMPLES = 2000


def correct(
    system: str, language: str, test: str, seeds: Sequence[int] = SEEDS, bag_size: int = BAG_SIZE
) -> np.ndarray:
    """Whether each test entity was typed correctly: a row for each seed."""
    truth = np.array([example.type for example in split(language).tests[test]])
    return np.array([result(Run(system, language, seed, bag_size))[test] for seed in seeds]) == truth


def coarse_types(language: str, test: str) -> np.ndarray:
    coarse = {entity_type.name: entity_type.coarse for entity_type in split(language).types}
    return np.array([coarse[str(example.type)] for example in split(language).tests[test]])


def majority_correct(language: str, test: str) -> np.ndarray:
    majority = majority_types(split(language).training, split(language).types)
    pairs = zip(coarse_types(language, test), split(language).tests[test], strict=True)
    return np.array([[majority.get(coarse) == example.type for coarse, example in pairs]])


def mean_and_spread(values: Sequence[float] | np.ndarray) -> str:
    """The mean over seeds, with the standard deviation if there are several."""
    return f"{np.mean(values):.2f}" + (f" ± {np.std(values, ddof=1):.2f}" if len(values) > 1 else "")


def error_ratio(first: np.ndarray, second: np.ndarray) -> str:
    """The first system's errors over the second's, with a 95% interval from resampling the entities."""
    errors = 1 - np.stack([first.mean(0), second.mean(0)])
    samples = np.random.default_rng(0).integers(errors.shape[1], size=(_RESAMPLES, errors.shape[1]))
    low, high = np.quantile(errors[0, samples].sum(1) / errors[1, samples].sum(1), [0.025, 0.975])
    return f"{errors[0].sum() / errors[1].sum():.2f} ({low:.2f} to {high:.2f})"
