"""A multi-instance typing model that is useful with no labels, and that labels correct."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from modeling.data import Bag, EntityType, Example, Progress, Typing, no_progress
from modeling.emergence.fitting import load_model, save_model
from modeling.emergence.wording import LANGUAGES, check_language
from modeling.paper.learning import share_of
from modeling.typer.cloze import cloze_model_name
from modeling.typer.evidence import TOP_POSTS, gather_evidence
from modeling.typer.head import FEATURE_SPREAD, Head, calibration_factor, fit_head
from modeling.typer.signals import COLD_WEIGHTS, type_signals

MAX_EXAMPLES = 10_000
_DISTANT_WEIGHT = 0.3
_CALIBRATION_SHARE = 0.2
_MIN_CALIBRATION = 100
_TYPE_KEY = "type:"


class ClozeTyper:
    def __init__(self, language: str, top_posts: int = TOP_POSTS) -> None:
        self.language = check_language(language)
        self.top_posts = top_posts
        self._learned: dict[str, Tensor] = {}

    def predict(
        self, bags: Sequence[Bag], scores: Sequence[Sequence[float]], types: Sequence[EntityType]
    ) -> list[Typing]:
        if not types:
            return [Typing((), ()) for _ in bags]
        signals = type_signals(types, self.language)
        known = [column for column, item in enumerate(types) if _TYPE_KEY + item.name in self._learned]
        head = self._head([types[column] for column in known]) if known else None
        typings = []
        # One bag at a time, so that not even rounding depends on the other bags.
        for evidence in gather_evidence(bags, scores, self.language, self.top_posts):
            pooled = signals.pooled(evidence)
            shares = (pooled @ signals.cold).double().softmax(0)
            if head:
                # A type added since training keeps its cold-start share, and the head divides the rest.
                shares[known] = shares[known].sum() * head.logits(pooled[known], evidence.features).double().softmax(0)
            order = shares.argsort(descending=True, stable=True).tolist()
            ranked = tuple(zip((types[column].name for column in order), shares[order].tolist(), strict=True))
            typings.append(Typing(ranked, signals.support(evidence, order[0])))
        return typings

    def _head(self, types: Sequence[EntityType]) -> Head:
        weights = torch.stack([self._learned[_TYPE_KEY + item.name] for item in types])
        return Head(self._learned["centre"], self._learned["signals"], weights)

    def fit(
        self,
        examples: Sequence[Example],
        scores: Sequence[Sequence[float]],
        types: Sequence[EntityType],
        *,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> None:
        """Learn afresh from every example whose type is among `types`, emerging or not. The last also calibrate."""
        columns = {item.name: column for column, item in enumerate(types)}
        shuffled = torch.randperm(len(examples), generator=torch.Generator().manual_seed(seed)).tolist()
        typed = sorted(
            (index for index in shuffled if examples[index].type in columns), key=lambda index: examples[index].distant
        )
        chosen = sorted(typed[:MAX_EXAMPLES])
        if not chosen:
            self._learned = {}
            progress(1.0)
            return
        signals = type_signals(types, self.language)
        pooled, features = [], []
        bags, rows = [examples[index].bag for index in chosen], [scores[index] for index in chosen]
        for done, evidence in enumerate(gather_evidence(bags, rows, self.language, self.top_posts)):
            progress(0.8 * done / len(chosen))
            pooled.append(signals.pooled(evidence))
            features.append(evidence.features)
        labels = torch.tensor([columns[str(examples[index].type)] for index in chosen])
        weights = torch.tensor([_DISTANT_WEIGHT if examples[index].distant else 1.0 for index in chosen])
        blocks = [torch.stack(block) for block in zip(*features, strict=True)]
        inputs = torch.stack(pooled)

        def fit_first(count: int, part: Progress) -> Head:
            rows = inputs[:count], [block[:count] for block in blocks], labels[:count], weights[:count]
            return fit_head(signals.cold, *rows, types, part, FEATURE_SPREAD[self.language])

        factor, early = 1.0, round(len(chosen) * (1 - _CALIBRATION_SHARE))
        if len(chosen) - early >= _MIN_CALIBRATION:
            trial = fit_first(early, share_of(progress, 0.8, 0.9))
            logits = trial.logits(inputs[early:], [block[early:] for block in blocks])
            factor = calibration_factor(logits, labels[early:], weights[early:])
        head = fit_first(len(chosen), share_of(progress, 0.9, 1.0)).scaled(factor)
        progress(1.0)
        self._learned = {"centre": head.centre, "signals": head.signals}
        self._learned |= {_TYPE_KEY + item.name: row.clone() for item, row in zip(types, head.weights, strict=True)}

    def save(self, folder: Path) -> None:
        save_model(folder, self.language, _inputs(), self._learned)

    @classmethod
    def load(cls, folder: Path) -> Self:
        language, learned = load_model(folder, _inputs())
        typer = cls(language)
        typer._learned = learned
        return typer


def _inputs() -> list[str]:
    return [*COLD_WEIGHTS, *map(cloze_model_name, LANGUAGES)]
