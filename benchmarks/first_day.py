"""The first-day ranker's accuracy, and the reading that it saves: `python -m benchmarks.first_day`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from statistics import fmean

from benchmarks import datasets
from benchmarks.by_time import forward_splits
from modeling.data import Homograph
from modeling.emergence.first_day import FirstDayRanker

# How many posts of a day, and how many challengers, the simulated annotator reads before moving on.
PATIENCE = (3, 5, 10)


def print_places(title: str, cases: Sequence[tuple[FirstDayRanker, Homograph]]) -> None:
    rankings = [([day for day, _ in ranker.rank([item])[0]], item.first_day) for ranker, item in cases]
    top1, top3 = (fmean(first_day in days[:top] for days, first_day in rankings) for top in (1, 3))
    print(f"  {title:<36} n={len(cases):<3} top-1 {top1:.2f}  top-3 {top3:.2f}")


def settle(ranker: FirstDayRanker, homograph: Homograph, first: int, patience: int) -> tuple[bool, int]:
    """Whether a simulated annotator ends on the labelled day, and the posts read. `first` is the labelled post.

    The annotator tries the proposed days in turn, each from its likeliest post, until one has the new sense. Then
    they read that day's challengers, and move to any that has it. Only one post is labelled, so a proposed day that
    is too late is accepted after `patience` posts, and of the challengers only those of the labelled day move it.
    """
    days = [post.time.date() for post in homograph.posts]
    read: set[int] = set()
    for day, _ in ranker.rank([homograph])[0]:
        scores = ranker.sense_scores(homograph, day)
        shown = sorted((index for index in range(len(days)) if days[index] == day), key=lambda index: -scores[index])
        shown = shown[:patience]
        read.update(shown[: shown.index(first) + 1] if first in shown else shown)
        if day >= days[first]:
            break
    else:
        return False, len(read)
    challengers = ranker.challengers(homograph, day, patience)
    if hits := [place for place, index in enumerate(challengers) if days[index] == days[first]]:
        day = days[first]
        challengers = challengers[: hits[0] + 1] + ranker.challengers(homograph, day, patience)
    return day == days[first], len(read.union(challengers))


def print_reading(language: str, cases: Sequence[tuple[FirstDayRanker, Homograph]]) -> None:
    rows = list(datasets.read_rows(datasets.DATA / "emerging" / f"homographs-{language}.jsonl"))
    wanted = {row["first_post_id"]: row["name"] for row in rows}
    stream = datasets.stream_rows(datasets.STREAMS[language])
    labelled = {wanted[row["id"]]: datasets.to_post(row) for row in stream if row["id"] in wanted}
    firsts = [item.posts.index(labelled[item.name]) for _, item in cases]
    in_order = fmean(first + 1 for first in firsts)
    print(f"  Posts read in date order: {in_order:.1f}")
    for patience in PATIENCE:
        results = [settle(*case, first, patience) for case, first in zip(cases, firsts, strict=True)]
        right, read = map(fmean, zip(*results, strict=True))
        print(f"  With {patience:>2} challengers: {read:.1f} ({read / in_order:.2f} of that), right day {right:.2f}")


def trained_cases(language: str, homographs: Sequence[Homograph]) -> list[tuple[FirstDayRanker, Homograph]]:
    cases = []
    for train, test in forward_splits(homographs, [item.first_day or date.max for item in homographs]):
        ranker = FirstDayRanker(language)
        ranker.fit(train)
        cases += [(ranker, item) for item in test]
    return cases


def measure(language: str, ablations: bool) -> None:
    print(language)
    labelled = datasets.homographs(language)
    variants = {
        "type and description": labelled,
        "description only": [replace(item, type=None) for item in labelled],
        "type only": [replace(item, description="") for item in labelled],
        "neither": [replace(item, type=None, description="") for item in labelled],
    }
    for given, homographs in list(variants.items())[: None if ablations else 1]:
        cases = trained_cases(language, homographs)
        print_places(f"{given}, no labels", [(FirstDayRanker(language), item) for _, item in cases])
        print_places(f"{given}, trained", cases)
        if homographs is labelled:
            print_reading(language, cases)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ablations", action="store_true", help="also leave out the type, the description and both")
    options = parser.parse_args()
    datasets.require_data()
    print("The labels are model-labelled, and the annotator is simulated.")
    for language in ("en", "ja"):
        measure(language, options.ablations)
