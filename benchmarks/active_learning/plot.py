"""The learning curves of docs/active-learning.md."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.active_learning.replay import Curve
from benchmarks.active_learning.savings import mean_line

_COLOURS = ("#8c897f", "#12665f", "#c98a12")


def plot(panels: Mapping[str, Mapping[str, Sequence[Curve]]], across: str, path: Path) -> None:
    """A panel for each data set, up to half its pool. The first line of each is the baseline."""
    figure = Figure(figsize=(4.8 * len(panels), 3.4), layout="constrained")
    for axes, (title, lines) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for colour, (name, curves) in zip(_COLOURS, lines.items(), strict=False):
            answers, accuracy = (values[:-1] for values in mean_line(curves))
            error = np.std([curve.right[:-1].mean(1) for curve in curves], 0, ddof=1) / np.sqrt(len(curves))
            axes.plot(answers, accuracy, color=colour, label=name, marker=".")
            axes.fill_between(answers, accuracy - error, accuracy + error, color=colour, alpha=0.15, linewidth=0)
            if colour == _COLOURS[0]:
                axes.axhline(accuracy[-1], color=colour, linestyle="--", linewidth=0.8)
        axes.set(title=title, xlabel=across, ylabel="Top-1 accuracy")
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False, loc="lower right")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
