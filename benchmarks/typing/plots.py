"""Micro-F1 over the bag size N, as in the paper's Figures 4 and 5."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.typing.scores import SEEDS, correct
from benchmarks.typing.systems import BAG_SIZE, COMPARED, DEFAULT, TITLES
from benchmarks.typing.tables import LANGUAGES, TESTS

BAG_SIZES = (1, 2, 4, BAG_SIZE)


def plot_bag_sizes(path: Path) -> None:
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    grid = figure.subplots(len(LANGUAGES), 2, sharex=True, sharey=True)
    for row, (language, title) in zip(grid, LANGUAGES.items(), strict=True):
        for axes, test in zip(row, ("emerging", "homographs"), strict=True):
            for system, marker in zip([system for system in COMPARED if system != DEFAULT], "os^", strict=True):
                scores = [correct(system, language, test, SEEDS[:1], size).mean() for size in BAG_SIZES]
                axes.plot(BAG_SIZES, scores, marker=marker, label=TITLES[system])
            axes.set(title=f"{title}, {TESTS[test]}", xticks=BAG_SIZES, xlabel="Posts in a bag (N)", ylabel="Micro-F1")
            axes.label_outer()
            axes.grid(alpha=0.3)
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=110)
