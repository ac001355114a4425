"""Measuring one trained system. Each result is kept on disk, so that the benchmark resumes."""

import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from sklearn.metrics import roc_auc_score

from benchmarks.typing.splits import Split, split
from benchmarks.typing.systems import BAG_SIZE, DEFAULT, PAPER, Run, cache_folder, trained
from modeling.data import Bag, EntityType
from modeling.interfaces import Selector, Typer

# Few homographs have more than 10 posts in their two days, so selection shows only in smaller bags.
SELECTION_SIZES = (1, 2, BAG_SIZE)
RANDOM_DRAWS = 10

Result = dict[str, Any]


def _predictions(
    typer: Typer, bags: Sequence[Bag], scores: Sequence[Sequence[float]], types: list[EntityType]
) -> list[str]:
    return [typing.types[0][0] for typing in typer.predict(bags, scores, types)]


def _selection(selector: Selector, typer: Typer, data: Split, seed: int) -> Result:
    """One typing model's accuracy on homographs whose bags are cut to the selector's top N, or to N random posts."""
    examples = data.tests["homographs"]
    bags = [example.bag for example in examples]
    random = np.random.default_rng(seed)

    def accuracy(priorities: Sequence[Sequence[float]], size: int) -> float:
        kept = [sorted(np.argsort(row)[-size:]) for row in priorities]
        cut = [replace(bag, posts=tuple(bag.posts[i] for i in row)) for bag, row in zip(bags, kept, strict=True)]
        predicted = _predictions(typer, cut, [[0.5] * len(row) for row in kept], data.types)
        return float(np.mean([name == example.type for name, example in zip(predicted, examples, strict=True)]))

    scores = selector.score(bags)
    draws = [[random.random(len(bag.posts)).tolist() for bag in bags] for _ in range(RANDOM_DRAWS)]
    return {
        str(size): {"top": accuracy(scores, size), "random": float(np.mean([accuracy(draw, size) for draw in draws]))}
        for size in SELECTION_SIZES
    }


def _selector_auc(selector: Selector, data: Split) -> float:
    """Posts up to the cut-off against prevalent posts, for the emerging test entities."""
    examples = data.tests["emerging"]
    # Each post is scored alone and under one date, so that nothing but its content tells the two kinds apart.
    bags, labels = zip(
        *(
            (Bag(example.bag.name, (replace(post, time=example.bag.posts[-1].time),)), early)
            for example in examples
            for early, posts in ((True, example.bag.posts), (False, example.prevalent))
            for post in posts
        ),
        strict=True,
    )
    return float(roc_auc_score(labels, [row[0] for row in selector.score(bags)]))


def _measure(run: Run) -> Result:
    data = split(run.language)
    selector, typer = trained(run)
    measured: Result = {}
    for name, examples in data.tests.items():
        bags = [example.bag for example in examples]
        scores = selector.score(bags) if selector else [[0.5] * len(bag.posts) for bag in bags]
        measured[name] = _predictions(typer, bags, scores, data.types)
    if selector and run.system in (DEFAULT, PAPER) and run.bag_size == BAG_SIZE:
        measured["selection"] = _selection(selector, typer, data, run.seed)
        measured["auc"] = _selector_auc(selector, data)
    return measured


def cached(path: Path, measure: Callable[[], Result]) -> Result:
    if not path.exists():
        start = time.process_time()
        measured = measure()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(orjson.dumps(measured))
        print(f"{path.parent.name} {path.stem}: {time.process_time() - start:.0f} CPU seconds", file=sys.stderr)
    return orjson.loads(path.read_bytes())


def result(run: Run) -> Result:
    """The predicted type of each test entity, by test set, and for the two full systems their selector's figures."""
    return cached(
        cache_folder(run.system) / f"{run.language}-n{run.bag_size}-seed{run.seed}.json", lambda: _measure(run)
    )
