"""Training each system that is compared."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from benchmarks.datasets import CACHE
from benchmarks.typing.splits import split
from modeling.data import no_progress
from modeling.interfaces import Selector, Typer
from modeling.paper.baselines import CnnTyper
from modeling.paper.networks import NETWORKS
from modeling.paper.selector import GruSelector
from modeling.paper.typer import ModularTyper
from modeling.system import System

DEFAULT, PAPER = "default", "fine-tune"
COMPARED = (DEFAULT, PAPER, "random", "cnn")
BAG_SIZE = 10
ABLATIONS = {f"no-{left_out}": [name for name in NETWORKS if name != left_out] for left_out in NETWORKS}
TITLES = {
    DEFAULT: "Firstday's default",
    PAPER: "Proposed (fine-tune)",
    "random": "Proposed (random)",
    "cnn": "Yaghoobzadeh",
    **{f"no-{name}": f"Without the {name.title()} network" for name in NETWORKS},
}


@dataclass(frozen=True)
class Run:
    system: str
    language: str
    seed: int
    bag_size: int = BAG_SIZE


def cache_folder(system: str) -> Path:
    return CACHE / "typing" / system


@lru_cache(maxsize=1)
def gru_selector(language: str, seed: int) -> GruSelector:
    """Trained once, and shared by every run of that language and seed."""
    folder = cache_folder(PAPER) / f"selector-{language}-{seed}"
    if not folder.exists():
        selector = GruSelector(language)
        selector.fit(split(language).training, seed=seed)
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        selector.save(partial)
        partial.rename(folder)
    return GruSelector.load(folder)


def default_selector(language: str, seed: int) -> Selector:
    selector = System.cold(language).selector
    selector.fit(split(language).training, seed=seed, progress=no_progress)
    return selector


def trained(run: Run) -> tuple[Selector | None, Typer]:
    """A system's selector, if it has one, and its typing model."""
    data = split(run.language)
    if run.system == DEFAULT:
        selector, default = default_selector(run.language, run.seed), System.cold(run.language).typer
        scores = selector.score([example.bag for example in data.training])
        default.fit(data.training, scores, data.types, seed=run.seed, progress=no_progress)
        return selector, default
    settings: dict[str, Any] = {"language": run.language, "bag_size": run.bag_size}
    if run.system == "cnn":
        typer: CnnTyper | ModularTyper = CnnTyper(**settings)
    else:
        networks = ABLATIONS.get(run.system, NETWORKS)
        typer = ModularTyper(**settings, random_posts=run.system == "random", networks=networks)
    typer.fit(data.training, [], data.types, seed=run.seed, progress=no_progress)
    return None if typer.random_posts else gru_selector(run.language, run.seed), typer
