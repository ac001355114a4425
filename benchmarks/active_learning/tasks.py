"""The entities of a replay, each read once by the frozen encoders."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from rich.console import Console
from rich.progress import track
from torch import Tensor

from benchmarks.datasets import entity_examples, label_types, typing_set
from modeling.data import EntityType, Example, no_progress
from modeling.system import System
from modeling.typer.evidence import gather_evidence
from modeling.typer.head import fit_head
from modeling.typer.signals import type_signals

CANDIDATES, TWEETS = "candidates-en", "tweets-en-51-types"


@dataclass(frozen=True)
class Entities:
    """One row per entity: what the typing model reads of it, and its true type."""

    examples: Sequence[Example]
    signals: Tensor
    blocks: list[Tensor]
    truth: Tensor

    @classmethod
    def read(cls, examples: Sequence[Example], types: Sequence[EntityType]) -> "Entities":
        bags, names = [example.bag for example in examples], [known.name for known in types]
        reading = gather_evidence(bags, System.cold("en").selector.score(bags), "en")
        evidence = list(track(reading, "Encoding", len(bags), console=Console(stderr=True)))
        signals = torch.stack(list(map(type_signals(types, "en").pooled, evidence)))
        blocks = [torch.stack(block) for block in zip(*(one.features for one in evidence), strict=True)]
        return cls(examples, signals, blocks, torch.tensor([names.index(str(example.type)) for example in examples]))


@dataclass(frozen=True)
class Task:
    name: str
    types: Sequence[EntityType]
    cold: Tensor
    pool: Entities
    test: Entities

    def train_and_predict(self, labels: dict[int, int], *targets: Entities) -> list[Tensor]:
        """Fit the typing model's head on these rows of the pool, and give each target's probabilities."""
        if not labels:
            return [(target.signals @ self.cold).softmax(1) for target in targets]
        rows, given = list(labels), torch.tensor(list(labels.values()))
        blocks = [block[rows] for block in self.pool.blocks]
        head = fit_head(
            self.cold, self.pool.signals[rows], blocks, given, torch.ones(len(rows)), self.types, no_progress
        )
        return [head.logits(target.signals, target.blocks).softmax(1) for target in targets]


def _task(name: str, types: Sequence[EntityType], pool: Sequence[Example], test: Sequence[Example]) -> Task:
    return Task(name, types, type_signals(types, "en").cold, Entities.read(pool, types), Entities.read(test, types))


def candidates() -> Task:
    """The typed candidates. The latest third is the test set."""
    typed = [example for example in entity_examples("en") if example.type]
    split = 2 * len(typed) // 3
    return _task(CANDIDATES, label_types(), typed[:split], typed[split:])


def tweets(pool: int) -> Task:
    """A random sample of the training split, tested on half as many of the test split."""
    splits, types = typing_set(TWEETS)
    training, test = (random.Random(0).sample(splits[part], len(splits[part])) for part in ("train", "test"))
    return _task(TWEETS, types, training[:pool], test[: pool // 2])
