"""Consensus accuracy, interval coverage and the cost of a big report: `python -m benchmarks.agreement [PART...]`."""

import csv
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from modeling.agreement.annotators import pairwise_kappas
from modeling.agreement.categories import categories
from modeling.agreement.coefficients import Agreement
from modeling.agreement.consensus import dawid_skene
from modeling.agreement.ratings import Ratings

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def read_rows(path: Path) -> list[tuple]:
    with path.open(encoding="utf-8", newline="") as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def consensus_accuracy(name: str) -> float:
    labels = dawid_skene(read_rows(DATA / "crowd" / name / "labels.csv")).labels
    return float(np.mean([labels[item][0] == label for item, label in read_rows(DATA / "crowd" / name / "truth.csv")]))


def best_baseline(expected: dict) -> float:
    """The better of majority vote, with ties broken at random, and crowd-kit's Dawid-Skene."""
    return max(expected["recomputed"]["mv_ties_random_expected"], expected["recomputed"]["ds_crowdkit_default"])


@dataclass(frozen=True)
class Study:
    """Each annotator sees an item's true label with probability `skill`, and otherwise guesses by `prevalence`."""

    prevalence: tuple[float, ...]
    skill: float
    items: int = 200
    annotators: int = 3
    missing: float = 0
    cluster_size: int = 1  # the items of a cluster share their true label, and mostly get the same answers

    def truth(self) -> dict[str, float]:
        kappa, chance = self.skill**2, sum(p**2 for p in self.prevalence)
        observed, ac1_chance = kappa + (1 - kappa) * chance, (1 - chance) / (len(self.prevalence) - 1)
        return dict.fromkeys(["fleiss_kappa", "krippendorff_alpha", "cohen_kappa", "category_kappa"], kappa) | {
            "gwet_ac1": (observed - ac1_chance) / (1 - ac1_chance),
            "percent_agreement": observed,
        }

    def draw(self, random: np.random.Generator) -> Ratings:
        labels, shape = len(self.prevalence), (self.items, self.annotators)
        cluster = np.arange(self.items) // self.cluster_size
        true = random.choice(labels, (self.items, 1), p=self.prevalence)[cluster]
        given = np.where(random.random(shape) < self.skill, true, random.choice(labels, shape, p=self.prevalence))
        given = np.where(random.random((self.items, 1)) < 0.7, given[cluster * self.cluster_size], given)
        item, annotator = np.nonzero(random.random(shape) >= self.missing)
        names = range(self.items), range(self.annotators), range(labels)
        return Ratings(item, annotator, given[item, annotator], *names, cluster if self.cluster_size > 1 else None)

    def coverage(self, runs: int, seed: int) -> dict[str, float]:
        """Per measure, the share of intervals that hold the true value. The category is the first label."""
        random, truth = np.random.default_rng(seed), self.truth()
        covered, defined = Counter[str](), Counter[str]()
        for _ in range(runs):
            ratings = self.draw(random)
            agreement = Agreement.of(ratings)
            estimates = agreement.coefficients() | {
                "cohen_kappa": pairwise_kappas(ratings, [0, 1])[0, 1],
                "category_kappa": min(categories(agreement), key=lambda category: category.label).kappa,
            }
            for name, estimate in estimates.items():
                if estimate.low is not None and estimate.high is not None:
                    defined[name] += 1
                    covered[name] += estimate.low <= truth[name] <= estimate.high
        return {name: covered[name] / defined[name] for name in defined}
