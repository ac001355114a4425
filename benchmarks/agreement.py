"""Consensus accuracy, interval coverage and the cost of a big report: `python -m benchmarks.agreement [PART...]`."""

import csv
import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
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
            agreement = Agreement(ratings)
            estimates = agreement.coefficients() | {
                "cohen_kappa": pairwise_kappas(ratings, [0, 1])[0, 1],
                "category_kappa": min(categories(agreement), key=lambda category: category.label).kappa,
            }
            for name, estimate in estimates.items():
                if estimate.low is not None and estimate.high is not None:
                    defined[name] += 1
                    covered[name] += estimate.low <= truth[name] <= estimate.high
        return {name: covered[name] / defined[name] for name in defined}


STUDIES = {
    "two labels, even": Study((0.5, 0.5), 0.8),
    "two labels, 3 to 1": Study((0.75, 0.25), 0.8),
    "two labels, 9 to 1": Study((0.9, 0.1), 0.8),
    "five labels": Study((0.4, 0.3, 0.15, 0.1, 0.05), 0.7),
    "two annotators": Study((0.7, 0.3), 0.8, annotators=2),
    "35% of answers missing": Study((0.5, 0.3, 0.2), 0.8, annotators=4, missing=0.35),
    "200 clusters of 5": Study((0.7, 0.3), 0.8, items=1000, cluster_size=5),
    "kappa 0.9": Study((0.5, 0.5), 0.95),
    "two labels, 49 to 1": Study((0.98, 0.02), 0.7),
}
BIG_ITEMS, BIG_TYPES, BIG_ANNOTATORS = 100_000, 185, 10


def show_consensus() -> None:
    if not (DATA / "crowd").exists():
        print("Skipped: the crowd labels are not in ../shared/data.")
        return
    for name, expected in json.loads((DATA / "crowd" / "expected.json").read_text()).items():
        print(f"{name:<28} accuracy {consensus_accuracy(name):.2%}   better baseline {best_baseline(expected):.2%}")


def show_coverage() -> None:
    for name, study in STUDIES.items():
        shares = study.coverage(runs=5000, seed=0)
        print(f"{name:<24}", "  ".join(f"{measure} {share:.1%}" for measure, share in shares.items()))


def show_report() -> None:
    """Each step has a process of its own, so that filling the database counts towards neither time nor memory."""
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"FIRSTDAY_HOME": home, "DJANGO_SETTINGS_MODULE": "webapp.settings", "DATABASE_URL": ""}
        for step in (fill_big_campaign, time_report):
            with multiprocessing.get_context("spawn").Pool(1, django.setup) as pool:
                pool.apply(step)


def fill_big_campaign() -> None:
    from django.db import transaction

    from annotation.commands import migrate_if_needed
    from annotation.corpus.models import Entity
    from annotation.corpus.tree import builtin_tree
    from annotation.labeling.models import Answer, Assignment, Campaign, Item, KindName, Outcome, Standing
    from annotation.projects.models import Project, User

    migrate_if_needed()
    random, types = np.random.default_rng(0), [known.name for known in builtin_tree()][:BIG_TYPES]
    labels = Study((1 / BIG_TYPES,) * BIG_TYPES, 0.8, BIG_ITEMS).draw(random).label.reshape(BIG_ITEMS, 3)
    # What was shown makes the rows as wide as real ones, which the database has to read past.
    shown = {"posts": list(range(1_000_000, 1_000_020)), "copies": [1] * 20, "order": "ranked", "names": ["A name"]}
    project = Project.objects.create(slug="big", name="Big")
    campaign = Campaign.objects.create(project=project, name="Types", kind=KindName.TYPE, overlap=3, audit_share=0.2)
    users = [User.objects.create(username=f"simulated-{number}", simulated=True) for number in range(BIG_ANNOTATORS)]
    for week, numbers in enumerate(np.array_split(np.arange(BIG_ITEMS), 12)):
        entities = [Entity(project=project, name=f"Entity {number}", draw=random.random()) for number in numbers]
        items, answers = [], []
        for number, entity in zip(numbers.tolist(), entities, strict=True):
            given = [types[label] for label in labels[number]]
            item = Item(campaign=campaign, entity=entity, position=number, audit=entity.draw < 0.2, shown=shown)
            item.model_label, item.open, item.answer_count = given[0], False, 3
            item.outcome = Outcome.DISPUTED if len(set(given)) == 3 else Outcome.SETTLED
            items.append(item)
            for person, label in zip(random.permutation(BIG_ANNOTATORS), given, strict=False):
                answer = Answer(item=item, user=users[person], revision=1, key=str(number), label=label, shown=shown)
                answer.guideline_version, answer.seconds = 1 + week // 4, random.lognormal(2)
                answers.append(answer)
        common = {"campaign": campaign, "standing": Standing.COUNTED}
        with transaction.atomic():
            Entity.objects.bulk_create(entities)
            Item.objects.bulk_create(items)
            Answer.objects.bulk_create(answers)
            Assignment.objects.bulk_create(
                Assignment(item=one.item, user=one.user, latest=one, independent=one, **common) for one in answers
            )
            written = datetime(2026, 1, 5, tzinfo=UTC) + timedelta(weeks=week)
            Answer.objects.filter(pk__gte=answers[0].pk).update(created_at=written)


def time_report() -> None:
    from annotation.labeling.models import Campaign
    from annotation.reports.build import build_report

    for run in range(1, 4):
        wall, cpu = time.perf_counter(), time.process_time()
        report = build_report(Campaign.objects.get())
        print(
            f"run {run}: {report['answers']:,} answers, {len(report['categories'])} types: "
            f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU), "
            f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
            flush=True,
        )


PARTS = {"consensus": show_consensus, "coverage": show_coverage, "report": show_report}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        print(f"# {part}", flush=True)
        PARTS[part]()
