"""A linear selector over words and their static vectors. Cue words are its cold start and its prior."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from modeling.data import Bag, Example, Progress, no_progress
from modeling.emergence.fitting import load_model, minimise, save_model
from modeling.emergence.wording import check_language
from modeling.selector.labels import labelled_posts
from modeling.selector.senses import new_sense_odds
from modeling.selector.words import masked_words, word_vectors
from modeling.tree import read_fixture

MAX_POSTS = 60_000
_BUCKETS = 2**18
_REMEMBERED_WORDS = 200_000
_COLD_BIAS = -0.5
# How far training may move a word's own weight, and each weight of the word vectors, as standard deviations.
_WORD_SPREAD = 0.35
_VECTOR_SPREAD = 0.35
_MARKED_WEIGHT = 3.0
_INPUTS = ("words", "vectors")


class WordSelector:
    """A post's log-odds are a sum over its words, so scoring costs one look-up a word."""

    def __init__(self, language: str) -> None:
        self.language = check_language(language)
        rows = (row for row in read_fixture("context_cues.tsv") if row["language"] == language)
        self._cues = {cue: float(row["weight"]) for row in rows for cue in row["cues"].split()}
        self._learned: dict[str, Tensor] = {}
        self._word_odds: dict[str, float] = {}

    def score(self, bags: Sequence[Bag]) -> list[list[float]]:
        texts = [[masked_words(post.text, bag.names) for post in bag.posts] for bag in bags]
        odds_of = self._odds_of(set().union(*chain(*texts))).__getitem__
        bias = float(self._learned.get("bias", _COLD_BIAS))
        scores = []
        for bag, posts in zip(bags, texts, strict=True):
            odds = torch.tensor([bias + _scale(words) * sum(map(odds_of, words)) for words in posts])
            scores.append((odds + new_sense_odds(bag) if bag.posts and bag.earlier else odds).sigmoid().tolist())
        return scores

    def _odds_of(self, words: set[str]) -> dict[str, float]:
        if len(self._word_odds) > _REMEMBERED_WORDS:
            self._word_odds = {}
        if new := list(words - self._word_odds.keys()):
            odds = self._cold_odds(new)
            if self._learned:
                vectors = word_vectors(new)
                odds += self._learned["words"][_buckets(new)] + vectors.mul_(self._learned["direction"]).sum(1)
            self._word_odds.update(zip(new, odds.tolist(), strict=True))
        return self._word_odds

    def _cold_odds(self, words: Sequence[str]) -> Tensor:
        return torch.tensor([self._cues.get(word, 0.0) for word in words])

    def fit(self, examples: Sequence[Example], *, seed: int = 0, progress: Progress = no_progress) -> None:
        """Learn afresh from `labelled_posts`. Unless both classes occur, the cold start stays."""
        progress(0.0)
        texts, labels, weights = _training_posts(examples, seed)
        learned = self._learn(texts, labels, weights, progress) if labels.unique().numel() == 2 else {}
        progress(1.0)
        self._learned, self._word_odds = learned, {}

    def _learn(self, texts: list[list[str]], labels: Tensor, weights: Tensor, progress: Progress) -> dict[str, Tensor]:
        words = sorted({word for text in texts for word in text})
        columns = {word: column for column, word in enumerate(words)}
        rows, scales = torch.tensor([(row, _scale(text)) for row, text in enumerate(texts) for _ in text]).double().T
        rows, occurrences = rows.long(), torch.tensor([columns[word] for text in texts for word in text])
        cold, vectors = self._cold_odds(words), word_vectors(words)
        sizes = [len(words), vectors.shape[1], 1]

        def loss(change: Tensor) -> Tensor:
            progress(0.5)
            own, direction, bias = change.split(sizes)
            word_odds = cold + _WORD_SPREAD * own + vectors @ (_VECTOR_SPREAD * direction.float())
            odds = (_COLD_BIAS + bias).repeat(len(texts)).index_add(0, rows, scales * word_odds[occurrences])
            return binary_cross_entropy_with_logits(odds, labels, weights, reduction="sum") + change.square().sum() / 2

        own, direction, bias = minimise(loss, sum(sizes)).float().split(sizes)
        return {
            "words": torch.zeros(_BUCKETS).index_add(0, _buckets(words), _WORD_SPREAD * own),
            "direction": _VECTOR_SPREAD * direction,
            "bias": _COLD_BIAS + bias,
        }

    def save(self, folder: Path) -> None:
        save_model(folder, self.language, _INPUTS, self._learned)

    @classmethod
    def load(cls, folder: Path) -> Self:
        language, learned = load_model(folder, _INPUTS)
        selector = cls(language)
        selector._learned = learned
        return selector


def _scale(words: Sequence[str]) -> float:
    """1 for a headline, and less for a long post, which holds more cues by chance."""
    return 4 / math.sqrt(len(words) + 4)


def _buckets(words: Sequence[str]) -> Tensor:
    return torch.tensor([zlib.crc32(word.encode(errors="replace")) % _BUCKETS for word in words])


def _training_posts(examples: Sequence[Example], seed: int) -> tuple[list[list[str]], Tensor, Tensor]:
    """Words, labels and weights of a random sample of the labelled posts. Marked entities come first."""
    shuffled = [
        examples[index] for index in torch.randperm(len(examples), generator=torch.Generator().manual_seed(seed))
    ]
    texts: list[list[str]] = []
    labels, weights = [], []
    for example in sorted(shuffled, key=lambda example: not example.marks):
        posts = labelled_posts(example)
        counts = Counter(label for _, label in posts)
        for post, label in posts:
            if words := masked_words(post.text, example.bag.names):
                texts.append(words)
                labels.append(label)
                # An entity's posts repeat one story, so each counts for less the more of them there are.
                weights.append((_MARKED_WEIGHT if example.marks else 1.0) / math.sqrt(counts[label]))
        if len(texts) >= MAX_POSTS:
            break
    targets, weighted = torch.tensor(labels, dtype=torch.float64), torch.tensor(weights, dtype=torch.float64)
    totals = torch.zeros(2, dtype=torch.float64).index_add(0, targets.long(), weighted)
    return texts, targets, weighted * (totals.prod().sqrt() / totals)[targets.long()]
