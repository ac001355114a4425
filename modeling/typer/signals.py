"""Signals that score any type without labels. Their weighted sum is the cold start."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import torch
from ahocorasick_rs import AhoCorasick
from torch import Tensor

from modeling.data import EntityType
from modeling.encoders import sentence_encoder
from modeling.selector.words import MASK
from modeling.text import fold
from modeling.typer.cloze import ClozeModel, cloze_model
from modeling.typer.cues import builtin_twin, cues_for, label_of
from modeling.typer.evidence import Evidence

# Log-odds per unit of each signal. Those after "name_ending" are measured on each post, and then pooled.
COLD_WEIGHTS = {
    "cloze": {"en": 0.8, "ja": 0.9},
    "prior": {"en": 0.7, "ja": 0.55},
    "prompt_bias": {"en": -0.5, "ja": -0.7},
    "name_ending": {"en": 0.0, "ja": 1.0},
    "description": {"en": 6.0, "ja": 2.0},
    "kinds": {"en": 0.5, "ja": -0.5},
    "topics": {"en": 0.5, "ja": 1.3},
    "frames": {"en": 0.4, "ja": 2.0},
    "links": {"en": 0.65, "ja": 0.8},
}
_BAG_SIGNALS = 4
_DESCRIBED_TOKENS = 4
_STOCK_TOKENS = 15  # the answers that the model gives whatever it is told
_UNNAMED = "X"
_BETWEEN_WORDS = re.compile(rf"[^a-z0-9{MASK}]+")
_BRACKETS = re.compile(r"[「」『』【】\"' ]")


class _CueCounter:
    """Counts each type's cues in a text: whole words or their plurals in Latin script, else substrings."""

    def __init__(self, cues: Iterable[Iterable[str]]) -> None:
        columns = [{pattern for cue in group for pattern in _patterns(cue)} for group in cues]
        patterns = sorted(set().union(*columns))
        owners = torch.tensor([[pattern in column for column in columns] for pattern in patterns])
        self._owners = owners.view(len(patterns), len(columns)).float()
        self._automaton = AhoCorasick(patterns)

    def count(self, text: str) -> Tensor:
        forms = f" {_BETWEEN_WORDS.sub(' ', text)} \n{text}\n{_BRACKETS.sub('', text)}"
        found = {match[0] for match in self._automaton.find_matches_as_indexes(forms, overlapping=True)}
        return self._owners[sorted(found)].sum(0).clamp(max=2)


def _patterns(cue: str) -> tuple[str, ...]:
    folded = fold(cue)
    if not folded.replace(MASK, "").isascii():
        # A single kanji is part of too many other words.
        return (folded,) if len(folded) > 1 else ()
    words = _BETWEEN_WORDS.sub(" ", folded).strip()
    return (f" {words} ", f" {words}s ") if words else ()


class TypeSignals:
    """The signals of one list of types."""

    def __init__(self, types: Sequence[EntityType], cloze: ClozeModel) -> None:
        language = cloze.language
        self.cold = torch.tensor([weights[language] for weights in COLD_WEIGHTS.values()])
        cues, english = cues_for(types, language), cues_for(types, "en")
        descriptions = [f"{label_of(item, 'en')}: {item.description}".strip(": ") for item in types]
        self._descriptions = sentence_encoder().encode(descriptions)
        self._priors = torch.tensor([item.prior for item in cues])
        self._kinds = _CueCounter(item.kinds for item in cues)
        self._topics = _CueCounter(item.topics for item in cues)
        self._frames = _CueCounter(item.frames | _beside_name(item.kinds) for item in cues)
        self._links = _CueCounter(
            own.topics | item.kinds | item.topics for own, item in zip(cues, english, strict=True)
        )

        kinds = [own.kinds | item.kinds for own, item in zip(cues, english, strict=True)]
        answers = [set().union(*map(cloze.tokens_of, words)) for words in kinds]
        for entity_type, tokens in zip(types, answers, strict=True):
            if not tokens or (entity_type.description and not builtin_twin(entity_type)):
                tokens |= _answers_to_description(entity_type, cloze)
        self._endings = [tuple(" " * word.isascii() + fold(word) for word in words) for words in kinds]
        vocabulary = sorted(set().union(*answers))
        self._output_layer = cloze.output_layer(vocabulary)
        shares = torch.tensor([[token in tokens for tokens in answers] for token in vocabulary]).float()
        self._shares = shares / shares.sum(1, keepdim=True)
        self._prompt_bias = self._cloze(cloze.neutral_blanks())

    def _cloze(self, blanks: Tensor) -> Tensor:
        words = torch.nn.functional.linear(blanks, *self._output_layer).softmax(1)
        return (words @ self._shares + 1e-6).log().mean(0)

    def per_post(self, evidence: Evidence) -> Tensor:
        """Posts × types × the signals measured on each post."""
        counts = torch.zeros(len(evidence.posts), len(self._priors), 4)
        for row, text, link in zip(counts, evidence.texts, evidence.links, strict=True):
            found = self._kinds.count(text), self._topics.count(text), self._frames.count(text), self._links.count(link)
            row += torch.stack(found, 1)
        return torch.cat([(evidence.vectors @ self._descriptions.T)[..., None], counts], 2)

    def pooled(self, evidence: Evidence) -> Tensor:
        """Types × signals. A cue counts for most the first time that it occurs."""
        means = torch.tensordot(evidence.weights, self.per_post(evidence), 1)
        ending = torch.tensor([f" {evidence.name}".endswith(kinds) for kinds in self._endings])
        whole = torch.stack([self._cloze(evidence.answer.blanks), self._priors, self._prompt_bias, ending], 1)
        return torch.cat([whole, means[:, :1], (4 * means[:, 1:]).log1p()], 1)

    def support(self, evidence: Evidence, column: int) -> tuple[int, ...]:
        """The posts that were read, ordered by how strongly they speak for one type."""
        odds = self.per_post(evidence) @ self.cold[_BAG_SIGNALS:]
        strength = odds.log_softmax(1)[:, column] + evidence.weights.log()
        return tuple(evidence.posts[row] for row in strength.argsort(descending=True, stable=True))


def _beside_name(kinds: set[str]) -> set[str]:
    gap = {kind: " " * kind.isascii() for kind in kinds}
    return {frame for kind in kinds for frame in (kind + gap[kind] + MASK, MASK + gap[kind] + kind)}


def _answers_to_description(entity_type: EntityType, cloze: ClozeModel) -> set[int]:
    """The words with which the model itself answers when it is told that something is of this type."""
    label = label_of(entity_type, cloze.language)
    answer, blind = cloze.ask([(_UNNAMED, [f"{_UNNAMED} ({label}): {entity_type.description}"]), (_UNNAMED, [])])
    stock = cloze.likeliest_tokens(blind.blanks, _STOCK_TOKENS)
    return cloze.likeliest_tokens(answer.blanks, _DESCRIBED_TOKENS) - stock


_type_signals = lru_cache(maxsize=8)(TypeSignals)


def type_signals(types: Sequence[EntityType], language: str) -> TypeSignals:
    return _type_signals(tuple(types), cloze_model(language))
