"""The tables of docs/akasaki-2021.md, as Markdown."""

from collections.abc import Sequence

import numpy as np

from benchmarks.typing.runs import SELECTION_SIZES, result
from benchmarks.typing.scores import SEEDS, coarse_types, correct, error_ratio, majority_correct, mean_and_spread
from benchmarks.typing.splits import split
from benchmarks.typing.systems import ABLATIONS, COMPARED, DEFAULT, PAPER, TITLES, Run
from benchmarks.typing.throughput import throughput

LANGUAGES = {"en": "English", "ja": "Japanese"}
TESTS = {"emerging": "non-homographic", "homographs": "homographic", "known": "known entities"}


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def data_table() -> str:
    rows = []
    for language, title in LANGUAGES.items():
        data = split(language)
        typed = [example for example in data.training if example.type]
        parts = {"training": typed} | {f"test, {TESTS[test]}": examples for test, examples in data.tests.items()}
        for part, examples in parts.items():
            types = {example.type for example in examples}
            sizes = [len(example.bag.posts) for example in examples]
            rows.append(
                [f"{title} {part}", str(len(examples)), str(len(types)), f"{sum(sizes):,}", f"{np.median(sizes):g}"]
            )
    return _table(["Part", "Entities", "Types", "Posts up to the cut-off", "Median bag"], rows)


def table_3(language: str) -> str:
    coarse = coarse_types(language, "emerging")
    names, counts = np.unique(coarse, return_counts=True)
    systems = {
        TITLES[system]: [correct(system, language, test) for test in ("emerging", "homographs")] for system in COMPARED
    }
    systems["Majority"] = [majority_correct(language, test) for test in ("emerging", "homographs")]
    rows = [
        [
            title,
            mean_and_spread(emerging.mean(1)),
            *(mean_and_spread(emerging[:, coarse == name].mean(1)) for name in names),
            mean_and_spread(homographs.mean(1)),
        ]
        for title, (emerging, homographs) in systems.items()
    ]
    per_type = [f"{name.title()} ({count})" for name, count in zip(names, counts, strict=True)]
    return _table(
        ["System", f"All ({len(coarse)})", *per_type, f"Homographic ({len(split(language).tests['homographs'])})"], rows
    )


def ablation_table() -> str:
    rows = [
        [TITLES[system], *(mean_and_spread(correct(system, "en", test).mean(1)) for test in TESTS)]
        for system in (PAPER, *ABLATIONS)
    ]
    return _table(["English", *map(str.capitalize, TESTS.values())], rows)


def errors_table() -> str:
    rows = []
    for language, title in LANGUAGES.items():
        for test, examples in split(language).tests.items():
            default, paper = (correct(system, language, test) for system in (DEFAULT, PAPER))
            errors = [f"{1 - hits.mean():.2f}" for hits in (default, paper)]
            rows.append([f"{title}, {TESTS[test]} ({len(examples)})", *errors, error_ratio(default, paper)])
    return _table(["Test set", "Default's error rate", "Proposed (fine-tune)", "Ratio (95% interval)"], rows)


def selection_table() -> str:
    rows = []
    for language, title in LANGUAGES.items():
        for system in (DEFAULT, PAPER):
            cells = []
            for size in SELECTION_SIZES:
                seeds = [result(Run(system, language, seed))["selection"][str(size)] for seed in SEEDS]
                top, random = (np.mean([seed[kind] for seed in seeds]) for kind in ("top", "random"))
                cells.append(f"{top:.2f} / {random:.2f} ({round(100 * (top - random)):+})")
            rows.append([f"{title}, {TITLES[system]}", *cells])
        sizes = [len(example.bag.posts) for example in split(language).tests["homographs"]]
        larger = [f"{sum(posts > size for posts in sizes)} of {len(sizes)}" for size in SELECTION_SIZES]
        rows.append([f"{title}, bags with more than N posts", *larger])
    return _table(["Top N / random N (points gained)", *(f"N = {size}" for size in SELECTION_SIZES)], rows)


def selector_table() -> str:
    rows = []
    for language, title in LANGUAGES.items():
        speeds = throughput(language)
        for system, name in ((DEFAULT, "default"), (PAPER, "BiGRU")):
            auc = mean_and_spread([result(Run(system, language, seed))["auc"] for seed in SEEDS])
            rows.append(
                [f"{title}, {name}", auc, f"{round(speeds[system], -2):,.0f}", f"{speeds[system] / speeds[PAPER]:.1f}"]
            )
    return _table(["Selector", "AUC", "Posts per CPU second", "Times the BiGRU"], rows)
