"""Accuracy of the emerging score and the first-day ranker, validated by time: `python -m benchmarks.emergence`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from sklearn.metrics import average_precision_score, f1_score

from benchmarks import datasets
from modeling.data import Example, Homograph
from modeling.emergence.detector import Detector
from modeling.emergence.first_day import FirstDayRanker

Item = TypeVar("Item")

BLOCKS = 4


def forward_splits(items: Sequence[Item], days: Sequence[date]) -> Iterator[tuple[list[Item], list[Item]]]:
    """Each block of time but the first as a test set, with everything from earlier days as its training set."""
    starts = [days[len(days) * block // BLOCKS] for block in range(1, BLOCKS)]
    dated = list(zip(items, days, strict=True))
    for start, end in zip(starts, [*starts[1:], date.max], strict=True):
        yield [item for item, day in dated if day < start], [item for item, day in dated if start <= day < end]


def level_scores(examples: Sequence[Example]) -> list[list[float]]:
    """Equal post scores, so that the figures do not depend on a context selector."""
    return [[0.0] * len(example.bag.posts) for example in examples]


def detect(detector: Detector, examples: Sequence[Example]) -> list[float]:
    return detector.score([example.bag for example in examples], level_scores(examples))


def print_detection(title: str, examples: Sequence[Example], scores: Sequence[float]) -> None:
    truth = [example.emerging is True for example in examples]
    precision, f1 = average_precision_score(truth, scores), f1_score(truth, [score >= 0.5 for score in scores])
    print(f"{title:<52} n={len(truth):<4} AP {precision:.2f}  F1 {f1:.2f}  chance {sum(truth) / len(truth):.2f}")


def detection() -> None:
    examples = [example for example in datasets.entity_examples("en") if example.emerging is not None]
    tested: list[Example] = []
    scores: list[float] = []
    for train, test in forward_splits(examples, [example.bag.cutoff or date.max for example in examples]):
        detector = Detector("en")
        detector.fit(train, level_scores(train))
        tested += test
        scores += detect(detector, test)
    print_detection("Emerging, en, no labels", tested, detect(Detector("en"), tested))
    print_detection("Emerging, en, trained", tested, scores)
    japanese = detect(Detector("ja"), datasets.entity_examples("ja"))
    recall = sum(score >= 0.5 for score in japanese) / len(japanese)
    print(f"{'Emerging, ja, no labels (all are emerging)':<52} n={len(japanese):<4} recall {recall:.2f}")


def places(ranker: FirstDayRanker, homographs: Sequence[Homograph]) -> list[int | None]:
    """Where each labelled first day stands in its ranking, from 0."""
    rankings = ranker.rank([replace(homograph, first_day=None) for homograph in homographs])
    return [
        next((place for place, (day, _) in enumerate(ranking) if day == homograph.first_day), None)
        for homograph, ranking in zip(homographs, rankings, strict=True)
    ]


def print_places(title: str, found: Sequence[int | None]) -> None:
    top1, top3 = (sum(place is not None and place < top for place in found) / len(found) for top in (1, 3))
    print(f"{title:<52} n={len(found):<4} top-1 {top1:.2f}  top-3 {top3:.2f}")


def first_days(language: str) -> None:
    labelled = datasets.homographs(language)
    variants = {
        "type and description": labelled,
        "description only": [replace(homograph, type=None) for homograph in labelled],
        "type only": [replace(homograph, description="") for homograph in labelled],
        "neither": [replace(homograph, type=None, description="") for homograph in labelled],
    }
    for given, homographs in variants.items():
        cold: list[int | None] = []
        trained: list[int | None] = []
        for train, test in forward_splits(homographs, [homograph.first_day or date.max for homograph in homographs]):
            ranker = FirstDayRanker(language)
            cold += places(ranker, test)
            ranker.fit(train)
            trained += places(ranker, test)
        print_places(f"First day, {language}, {given}, no labels", cold)
        print_places(f"First day, {language}, {given}, trained", trained)


if __name__ == "__main__":
    datasets.require_data()
    print("The labels are model-labelled.")
    detection()
    first_days("en")
    first_days("ja")
