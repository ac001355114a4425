"""Firstday beside Label Studio and Potato, and alone at scale: `python -m benchmarks.labeling [PART...]`.

Everything runs on loopback, one server at a time. The last line is JSON. docs/benchmarks.md gives the method.
"""

import argparse
import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.datasets import require_data
from benchmarks.labeling import firstday, label_studio, potato
from benchmarks.labeling.changes import time_commands, time_writes
from benchmarks.labeling.contention import label_during_import_and_training
from benchmarks.labeling.load import Figures, alone_then_together
from benchmarks.labeling.pages import time_pages
from benchmarks.labeling.timelines import time_timelines
from tests.support.instance import Instance
from tests.support.servers import Postgres, Redis

SIZES = {"10k": 10_000, "100k": 100_000}
MILLION, DONE = 1_000_000, 0.9


def show(title: str, figures: Figures) -> Figures:
    print(f"\n{title}", *(f"  {name}: {value}" for name, value in figures.items()), sep="\n", flush=True)
    return figures


def _folder(scratch: Path, name: str) -> Path:
    (scratch / name).mkdir()
    return scratch / name


def _on_both(scratch: Path, items: int, done: float, measure: Callable[[Instance], Figures]) -> dict[str, Figures]:
    """Build a study, copy it to PostgreSQL, and measure each under `firstday up`."""
    with Postgres(durable=True) as postgres, Redis() as redis:
        study = firstday.new_study(scratch / f"sqlite{items}", items, done)
        copy, moving = firstday.on_postgres(study, scratch / f"postgres{items}", postgres, redis)
        show(f"Moving {items:,} items to PostgreSQL, seconds", moving)
        results = {}
        for database, instance in {"sqlite": study, "postgres": copy}.items():
            with firstday.running(instance) as process:
                figures = measure(instance)
            results[database] = figures | process
            show(f"Firstday, {items:,} items, {database}", {k: v for k, v in results[database].items() if k != "pages"})
        return results


def beside_peers(scratch: Path, seconds: float) -> Figures:
    results: Figures = {}
    for size, items in SIZES.items():

        def measure(instance: Instance, items: int = items) -> Figures:
            cycles = alone_then_together(firstday.team_of(instance), seconds)
            return cycles | {"imported_per_second": firstday.import_rate(instance, items)}

        own = _on_both(scratch, items, 0, measure)
        with Postgres(durable=True) as postgres:
            studio = label_studio.measure(items, seconds, _folder(scratch, f"studio{size}"), postgres)
        peers = [
            show(f"Label Studio, {items:,} items", studio),
            show(f"Potato, {items:,} items", potato.measure(items, seconds, _folder(scratch, f"potato{size}"))),
        ]
        fastest = max(peer["team"]["per_second"] for peer in peers)
        for database, suffix in {"sqlite": "", "postgres": "_postgres"}.items():
            results[f"cycles_ratio_{size}{suffix}"] = round(own[database]["team"]["per_second"] / fastest, 1)
            # The larger import is the one that stays.
            imported = own[database]["imported_per_second"]
            results[f"import_ratio{suffix}"] = round(imported / studio["imported_per_second"], 1)
        results[f"errors_{size}"] = sum(run[who]["errors"] for run in own.values() for who in ("alone", "team"))
    return results


def at_scale(scratch: Path, seconds: float) -> Figures:
    def measure(instance: Instance) -> Figures:
        cycles = alone_then_together(firstday.team_of(instance), seconds)
        return cycles | {"pages": show(f"Pages and routes, {instance.folder.name}", time_pages(instance))}

    small, large = _on_both(scratch, SIZES["10k"], 0.1, measure), _on_both(scratch, MILLION, DONE, measure)
    return {
        f"latency_1m_to_10k_{database}": round(run["team"]["median_ms"] / small[database]["team"]["median_ms"], 2)
        for database, run in large.items()
    }


def changes(scratch: Path, seconds: float) -> Figures:
    for items in SIZES.values():
        study = firstday.new_study(scratch / str(items), items, DONE)
        show(f"Commands, {items:,} items, seconds", time_commands(study))
        show(f"Routes that write, {items:,} items, seconds", time_writes(study, items))
    return {}


def contention(scratch: Path, seconds: float) -> Figures:
    study = firstday.new_study(scratch / "study", SIZES["10k"], 0)
    figures = show("Labelling during an import and a training", label_during_import_and_training(study))
    return {"errors_during_import": figures["errors"]}


def timelines(scratch: Path, seconds: float) -> Figures:
    figures = show("A new name's timeline", time_timelines(Instance(scratch)))
    return {"slowest_timeline_seconds": max(name["seconds"] for name in figures.values())}


PARTS = {"peers": beside_peers, "scale": at_scale, "changes": changes, "contention": contention, "timelines": timelines}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.labeling", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)} (default: all)")
    parser.add_argument("--seconds", type=float, default=20, help="of labelling by eight clients (default: 20)")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {unknown.pop()}")
    require_data()
    for name in ("DATABASE_URL", "REDIS_URL", "FIRSTDAY_URL", "FIRSTDAY_STORAGE"):
        os.environ.pop(name, None)
    results: Figures = {}
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory(prefix="firstday-benchmark-") as scratch:
            results |= PARTS[part](Path(scratch), options.seconds)
    print(json.dumps(results))


if __name__ == "__main__":
    main()
