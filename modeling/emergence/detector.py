"""The emerging score: a linear model with reasoned weights, and a correction that labels teach."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from modeling.data import Bag, Example, Progress, no_progress
from modeling.emergence.fitting import load_model, minimise, save_model
from modeling.emergence.signals import COLD_WEIGHTS, Evidence, gather_evidence
from modeling.emergence.wording import LANGUAGES, check_language
from modeling.typer import evidence as typing
from modeling.typer.cloze import cloze_model_name

MAX_EXAMPLES = 3000
_CHUNK = 100
# F1 peaks where the probability is about a third. Counting emerging examples twice moves that point to 0.5.
_EMERGING_WEIGHT = 2.0
_DISTANT_WEIGHT = 0.25
# With this many examples in the rarer class, the correction has half of its full prior variance.
_HALF_TRUST = 10
# At full trust, the cold start's odds are scaled down by this share.
_COLD_SHRINK = 0.4
# The prior spread of the corrections from the two states of `_cloze_states`.
_STATE_SPREADS = torch.tensor([[3.0], [4.0]])


class Detector:
    """Kernel logistic regression whose prior mean is the cold-start model, so few labels change little."""

    def __init__(self, language: str) -> None:
        self.language = check_language(language)
        self._learned: dict[str, Tensor] = {}

    def score(self, bags: Sequence[Bag], post_scores: Sequence[Sequence[float]]) -> list[float]:
        """For each bag, how likely its entity is to be emerging. A bag without posts scores 0."""
        _check_lengths(bags, post_scores)
        scores: list[float] = []
        for start in range(0, len(bags), _CHUNK):
            chunk = bags[start : start + _CHUNK], post_scores[start : start + _CHUNK], self.language
            evidence = gather_evidence(*chunk)
            odds = _cold_odds(evidence)
            if learned := self._learned:
                known = Evidence(*(learned[field] for field in Evidence._fields))
                states = _standardised(_cloze_states(*chunk), learned["centre"], learned["spread"])
                kernel = _kernel(evidence, known) + states.double() @ learned["states"].double().T
                odds = learned["cold_share"] * odds + kernel @ learned["coefficients"]
            scores += odds.sigmoid().tolist()
        return [score if bag.posts else 0.0 for bag, score in zip(bags, scores, strict=True)]

    def fit(
        self,
        examples: Sequence[Example],
        post_scores: Sequence[Sequence[float]],
        *,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> None:
        """Learn afresh from the examples that have `emerging`. Unless both classes occur, the cold start stays."""
        _check_lengths(examples, post_scores)
        chosen = _training_indexes(examples, seed)
        labels = torch.tensor([examples[index].emerging for index in chosen], dtype=torch.float64)
        rarer = int(min(labels.sum(), (1 - labels).sum()))
        if not rarer:
            self._learned = {}
            progress(1.0)
            return
        parts, read = [], []
        for start in range(0, len(chosen), _CHUNK):
            progress(0.9 * start / len(chosen))
            chunk = chosen[start : start + _CHUNK]
            bags, scores = [examples[index].bag for index in chunk], [post_scores[index] for index in chunk]
            parts.append(gather_evidence(bags, scores, self.language))
            read.append(_cloze_states(bags, scores, self.language))
        evidence = Evidence(*map(torch.cat, zip(*parts, strict=True)))
        weights = torch.tensor([_DISTANT_WEIGHT if examples[index].distant else 1.0 for index in chosen])
        raw = torch.cat(read)
        centre, spread = raw.mean(0), raw.std(0) + 0.01
        states = _standardised(raw, centre, spread)
        trust = rarer / (rarer + _HALF_TRUST)
        cold_share = torch.tensor(1 - _COLD_SHRINK * trust)
        kernel = trust * (_kernel(evidence, evidence) + states.double() @ states.double().T)
        coefficients = trust * _coefficients(kernel, cold_share * _cold_odds(evidence), labels, weights)
        progress(1.0)
        scaling = {"centre": centre, "spread": spread, "cold_share": cold_share}
        self._learned = {**evidence._asdict(), **scaling, "states": states, "coefficients": coefficients}

    def save(self, folder: Path) -> None:
        save_model(folder, self.language, _inputs(), self._learned)

    @classmethod
    def load(cls, folder: Path) -> Self:
        language, learned = load_model(folder, _inputs())
        detector = cls(language)
        detector._learned = learned
        return detector


def _inputs() -> list[str]:
    return [*COLD_WEIGHTS, *map(cloze_model_name, LANGUAGES)]


def _check_lengths(bags: Sequence[object], post_scores: Sequence[object]) -> None:
    if len(bags) != len(post_scores):
        raise ValueError(f"There are {len(bags)} bags but {len(post_scores)} lists of post scores.")


def _training_indexes(examples: Sequence[Example], seed: int) -> list[int]:
    """A random sample that keeps the kernel matrix small, with people's labels before distant ones."""
    shuffled = torch.randperm(len(examples), generator=torch.Generator().manual_seed(seed)).tolist()
    usable = [index for index in shuffled if examples[index].emerging is not None and examples[index].bag.posts]
    return sorted(sorted(usable, key=lambda index: examples[index].distant)[:MAX_EXAMPLES])


def _cold_odds(evidence: Evidence) -> Tensor:
    return evidence.signals.double() @ torch.tensor(list(COLD_WEIGHTS.values()), dtype=torch.float64)


def _cloze_states(bags: Sequence[Bag], post_scores: Sequence[Sequence[float]], language: str) -> Tensor:
    """What the typing model's language model makes of the kind of thing, and of the name. Typing reuses its pass."""
    answers = (item.answer for item in typing.gather_evidence(bags, post_scores, language))
    return torch.stack([torch.stack([answer.blanks.mean(0), answer.states[0]]) for answer in answers])


def _standardised(states: Tensor, centre: Tensor, spread: Tensor) -> Tensor:
    return (_STATE_SPREADS * normalize((states - centre) / spread, dim=2)).flatten(1)


def _kernel(first: Evidence, second: Evidence) -> Tensor:
    """The covariance of corrections: the signals' weights may move, and so may the odds of similar names and topics."""
    signals, names, contexts = (left.double() @ right.double().T for left, right in zip(first, second, strict=True))
    alike = torch.exp(-0.3 * torch.cdist(first.signals.double(), second.signals.double()).square())
    return signals + 2 * names + 2 * contexts + alike * (2 + 6 * contexts)


def _coefficients(kernel: Tensor, cold: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    # In the Cholesky basis the prior is a plain sum of squares, on which the optimiser converges quickly.
    basis = torch.linalg.cholesky(kernel + 1e-3 * torch.eye(len(labels)))
    weights = weights * (1 + (_EMERGING_WEIGHT - 1) * labels)

    def loss(change: Tensor) -> Tensor:
        misfit = binary_cross_entropy_with_logits(cold + basis @ change, labels, weights, reduction="sum")
        return misfit + change.square().sum() / 2

    change = minimise(loss, len(labels))
    return torch.linalg.solve_triangular(basis.T, change[:, None], upper=True)[:, 0].contiguous()
