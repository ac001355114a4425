import argparse
import json
import os
from pathlib import Path

from benchmarks.active_learning import tasks
from benchmarks.active_learning.annotators import replay_crowds
from benchmarks.active_learning.plot import plot
from benchmarks.active_learning.replay import POOL_SHARE, Curve, Setup, replay
from benchmarks.active_learning.savings import mean_line, saving
from benchmarks.datasets import CACHE, require_data

# In each comparison the baseline comes first, and the product's default second.
COMPARISONS = {
    "selection": {"Random": Setup("random"), "Default": Setup("mixed"), "Margin": Setup("margin")},
    "loop": {
        "Random, overlap 3": Setup("random", team=True),
        "Default, adaptive overlap": Setup("mixed", team=True, adaptive=True),
    },
}
COSTS = {"selection": "Labelled entities", "loop": "Answers, with the audit's"}


def _report(lines: dict[str, list[Curve]]) -> float:
    """Print each line's figures, and return the default's saving."""
    baseline, *_ = lines.values()
    savings = []
    for name, curves in lines.items():
        cold, *_, half, whole = mean_line(curves)[1]
        savings.append(saving(baseline, curves))
        ratio = "" if curves is baseline else ", saving {value:.2f} ({low:.2f} to {high:.2f})".format(**savings[-1])
        print(f"  {name}: accuracy {cold:.3f} cold, {half:.3f} at half the pool, {whole:.3f} at all{ratio}", flush=True)
    return savings[1]["value"]


def main() -> None:
    parser = argparse.ArgumentParser(description="Replay campaigns with simulated annotators.")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--tweets", type=int, default=2000, help="how many of the tweets' entities to draw pools from")
    parser.add_argument("--figures", type=Path, default=Path(__file__).parents[2] / "docs" / "images")
    options = parser.parse_args()
    if options.seeds < 2 or options.tweets < 200:
        parser.error("at least 2 seeds and 200 entities are needed")
    require_data()
    os.environ.setdefault("FIRSTDAY_ENCODINGS", str(CACHE / "encodings"))

    print("Adaptive overlap on real crowd labels")
    for name, figures in replay_crowds().items():
        print(f"  {name}: " + "; ".join(f"{key} {value:.3f}" for key, value in figures.items()))
    sets, result = [tasks.candidates(), tasks.tweets(options.tweets)], {}
    for comparison, setups in COMPARISONS.items():
        panels, savings = {}, []
        for task in sets:
            pool = round(POOL_SHARE * len(task.pool.truth))
            print(f"{comparison}, {task.name}: pool {pool}, test {len(task.test.truth)}")
            panels[task.name] = {
                name: [replay(task, setup, seed) for seed in range(options.seeds)] for name, setup in setups.items()
            }
            savings.append(_report(panels[task.name]))
        plot(panels, COSTS[comparison], options.figures / f"active-learning-{comparison}.png")
        result[f"{comparison}_saving"] = round(min(savings), 2)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
