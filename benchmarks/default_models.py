"""Accuracy and speed of the default models: `python -m benchmarks.default_models [PART ...]`.

The labels of `emerging/` are model-labelled. The 51 tweet types were labelled by Wang et al. (2023).
"""

import argparse
import random
import resource
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from benchmarks import datasets
from modeling.data import Bag, EntityType, Example, Typing, no_progress
from modeling.evaluation import selector_scores, typing_scores
from modeling.interfaces import Selector
from modeling.paper.selector import GruSelector
from modeling.selector.model import WordSelector
from modeling.system import System
from modeling.training import train
from modeling.typer.model import ClozeTyper

LANGUAGES = ("en", "ja")
# Each fold trains on everything before its start, and is tested on the next fifth of the rows.
FOLD_STARTS = (0.4, 0.6, 0.8)
SEEDS = range(5)


def _typings(system: System, examples: Sequence[Example], types: Sequence[EntityType]) -> list[Typing]:
    bags = [example.bag for example in examples]
    return system.typer.predict(bags, system.selector.score(bags), types)


def _report(title: str, examples: Sequence[Example], typings: Sequence[Typing], types: Sequence[EntityType]) -> None:
    if scores := typing_scores(examples, typings, types):
        print(
            f"{title:<52} n={scores['n']:<5} top-1 {scores['micro_f1']:.3f}  top-3 {scores['top3']:.3f}  "
            f"calibration error {scores['calibration_error']:.3f}"
        )


def _promoted(examples: Sequence[Example], types: Sequence[EntityType], language: str) -> System:
    trained = train(examples, [], types, language=language)
    return trained.system if trained.better else System.cold(language)


def speed() -> None:
    """Runs first, while no text is cached. Loading the encoders is not timed."""
    types, examples = datasets.label_types(), datasets.entity_examples("en")
    system = System.cold("en")
    system.read([example.bag for example in datasets.homograph_examples("en")[:1]], types)
    start = time.perf_counter()
    trained = train(examples, [], types, language="en")
    print(f"train on {len(examples)} candidates: {time.perf_counter() - start:.0f} s")
    # The posts that follow each cut-off make bags of the same size that nothing has read.
    bags = [Bag(item.bag.name, item.prevalent[: len(item.bag.posts)]) for item in examples if len(item.prevalent) > 4]
    start = time.perf_counter()
    trained.system.read(bags, types)
    print(f"read (selector, detector and typing): {len(bags) / (time.perf_counter() - start):.1f} entities/s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.1f} GB")


def emerging() -> None:
    types = datasets.label_types()
    for language in LANGUAGES:
        examples, cold = datasets.entity_examples(language), System.cold(language)
        new = [example for example in examples if example.emerging]
        _report(f"{language} emerging, all rows, no labels", new, _typings(cold, new, types), types)
        tested: list[Example] = []
        typings: list[Typing] = []
        edges = [round(share * len(examples)) for share in (*FOLD_STARTS, 1)]
        for start, end in pairwise(edges):
            fold = [example for example in examples[start:end] if example.emerging]
            tested += fold
            typings += _typings(_promoted(examples[:start], types, language), fold, types)
        _report(f"{language} emerging, later rows, no labels", tested, _typings(cold, tested, types), types)
        _report(f"{language} emerging, later rows, trained on earlier ones", tested, typings, types)


def tweets() -> None:
    splits, types = datasets.typing_set("tweets-en-51-types")
    test = splits["test"]
    busy = [example for example in test if len(example.bag.posts) >= 3]
    for title, system in ("type names only", System.cold("en")), ("trained", _promoted(splits["train"], types, "en")):
        _report(f"51 tweet types, {title}, all bags", test, _typings(system, test, types), types)
        _report(f"51 tweet types, {title}, 3+ posts", busy, _typings(system, busy, types), types)


def homographs() -> None:
    """With no labels. Only a bag of more than N posts offers a choice, so those are also counted alone."""
    types = datasets.label_types()
    for language in LANGUAGES:
        examples = datasets.homograph_examples(language)
        bags = [example.bag for example in examples]
        scores = WordSelector(language).score(bags)
        for size in 1, 3, ClozeTyper(language).top_posts:
            typer = ClozeTyper(language, size)
            best = _hits(examples, typer.predict(bags, scores, types))
            draws = []
            for seed in SEEDS:
                drawn = [_random_posts(bag, size, seed) for bag in bags]
                draws.append(_hits(examples, typer.predict(drawn, [[1.0] * len(bag.posts) for bag in drawn], types)))
            for title, least in ("all bags", 0), ("more than N posts", size):
                if rows := [row for row, bag in enumerate(bags) if len(bag.posts) > least]:
                    top, chance = fmean(best[row] for row in rows), fmean(hits[row] for hits in draws for row in rows)
                    print(
                        f"{language} homographs, N={size:<3} {title:<18} n={len(rows):<3} "
                        f"top N {top:.3f}  random N {chance:.3f}  {100 * (top - chance):+.1f} points"
                    )


def _hits(examples: Sequence[Example], typings: Sequence[Typing]) -> list[bool]:
    return [example.type == typing.types[0][0] for example, typing in zip(examples, typings, strict=True)]


def _random_posts(bag: Bag, size: int, seed: int) -> Bag:
    posts = random.Random(f"{seed} {bag.name}").sample(bag.posts, min(size, len(bag.posts)))
    return replace(bag, posts=tuple(posts))


def selector() -> None:
    """Both selectors learn early against prevalent posts, and are tested on those of later emerging entities."""
    for language in LANGUAGES:
        examples = datasets.entity_examples(language)
        cut = round(0.6 * len(examples))
        early = [replace(item, distant=True) for item in datasets.unlabelled(examples[:cut]) if item.prevalent]
        late = [example for example in examples[cut:] if example.emerging]
        bags = [Bag(example.bag.name, example.bag.posts + example.prevalent) for example in examples[cut:]]
        models: dict[str, Selector] = {"default": WordSelector(language), "BiGRU": GruSelector(language)}
        print(f"{language} selector, default, untrained: {selector_scores(models['default'], late)}")
        for title, model in models.items():
            model.fit(early, seed=0, progress=no_progress)
            start = time.perf_counter()
            posts = sum(map(len, model.score(bags)))
            rate = posts / (time.perf_counter() - start)
            print(f"{language} selector, {title}: {selector_scores(model, late)}, {rate:,.0f} posts/s")


PARTS: dict[str, Callable[[], None]] = {part.__name__: part for part in (speed, emerging, homographs, selector, tweets)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"unknown part: {', '.join(sorted(unknown))}")
    datasets.require_data()
    for name, part in PARTS.items():
        if name in chosen:
            part()


if __name__ == "__main__":
    main()
