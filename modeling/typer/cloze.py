"""Asking a masked language model what kind of thing a name is, after showing it posts about that name."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from modeling.encoders import RowCache, device, load_pretrained, model_name
from modeling.matching import name_spans

CONTEXT_TOKENS = 150
_NAME_CHARACTERS = 60
_POST_TOKENS = 64
# Each wording has its own bias, so one pass fills several blanks and their answers are averaged.
_PROMPTS = {
    "en": "News about a {blank} called {name}:\n{posts}\nWhat is {name}? Here is everything we know about the {blank}. "
    '{name} is not the first {blank} to make headlines. "{name}" is the name of the {blank}.',
    # The multilingual vocabulary spells few Japanese nouns in one piece, so some blanks ask for English ones.
    "ja": "News about a {blank} called {name}: {posts}。「{name}」という{blank}が話題になっている。"
    "この{blank}について詳しく紹介する。 What is {name}? Here is everything we know about the {blank}.",
}
_SEPARATORS = {"en": "\n", "ja": "。"}
# Invented names. What the model answers for them with no posts is the prompt's own bias.
_NEUTRAL_NAMES = {
    "en": ("Zorvane", "Mirel Tavish", "Quillo 3", "Harrow Vale", "The Lantern Field", "KX-40"),
    "ja": ("ゾルヴァン", "霧原透子", "Quillo", "月見坂の約束", "ミレル", "KX-40"),
}
_POOLED_STATES = 3


class Answer(NamedTuple):
    blanks: Tensor  # per blank, the state from which the model predicts a word
    states: Tensor  # the name's mean state in a middle and in the last layer, and the whole text's


class ClozeModel:
    def __init__(self, name: str, language: str) -> None:
        self.language = language
        self._tokenizer, self._model = load_pretrained(name, AutoModelForMaskedLM)
        # With the output layer set aside, the model returns its input, and only cue words need to be scored.
        output = self._model.get_output_embeddings()
        self._word_vectors, self._word_biases = output.weight.cpu(), output.bias.cpu()
        self._model.set_output_embeddings(_NoOutputLayer(output))
        self._blanks = _PROMPTS[language].count("{blank}")
        self._width = self._word_vectors.shape[1]
        self._cached = RowCache(self._run, (self._blanks + _POOLED_STATES) * self._width, size=12_000)

    def ask(self, name: str, texts: Sequence[str]) -> Answer:
        """Read as many of `texts` as fit, from the first on."""
        name = self._plain(name)[:_NAME_CHARACTERS]
        shown, room = [], CONTEXT_TOKENS
        for text in map(self._plain, texts):
            ends = [end for _, end in self._encode(text, _POST_TOKENS)["offset_mapping"]]
            if (room := room - len(ends)) < 0:
                break
            shown.append(text[: max(ends)])
        # In a fixed order, so that a new ranking of the same posts needs no new pass.
        posts = _SEPARATORS[self.language].join(sorted(shown))
        prompt = _PROMPTS[self.language].format(name=name, posts=posts, blank=self._tokenizer.mask_token)
        rows = self._cached([(prompt, name)]).float().view(-1, self._width)
        return Answer(rows[: self._blanks], rows[self._blanks :])

    def neutral_blanks(self) -> Tensor:
        return torch.cat([self.ask(name, ()).blanks for name in _NEUTRAL_NAMES[self.language]])

    def tokens_of(self, word: str) -> set[int]:
        """The tokens that spell `word` in one piece, as it would stand in a blank."""
        if not word.isascii():
            return {self._tokenizer.convert_tokens_to_ids(word)} - {self._tokenizer.unk_token_id}
        spellings = self._tokenizer([f" {word}", f" {word.capitalize()}"], add_special_tokens=False)["input_ids"]
        return {pieces[0] for pieces in spellings if len(pieces) == 1}

    def likeliest_tokens(self, blanks: Tensor, count: int) -> set[int]:
        logits = blanks.mean(0).to(self._word_vectors.dtype) @ self._word_vectors.T + self._word_biases
        return set(logits.topk(count).indices.tolist())

    def output_layer(self, tokens: list[int]) -> tuple[Tensor, Tensor]:
        """The weights and biases that turn a blank's state into the logits of `tokens`."""
        return self._word_vectors[tokens].float(), self._word_biases[tokens].float()

    def _plain(self, text: str) -> str:
        for token in self._tokenizer.all_special_tokens:
            text = text.replace(token, " ")
        return " ".join(text.split())

    def _encode(self, text: str, limit: int) -> dict[str, list]:
        return self._tokenizer(text, return_offsets_mapping=True, truncation=True, max_length=limit)

    def _run(self, prompts: list[tuple[str, str]]) -> Tensor:
        return torch.stack([self._run_one(prompt, name) for prompt, name in prompts])

    def _run_one(self, prompt: str, name: str) -> Tensor:
        encoded = self._encode(prompt, 512)
        tokens = torch.tensor(encoded["input_ids"], device=device())
        output = self._model(input_ids=tokens[None], output_hidden_states=True)
        layers = output.hidden_states
        spans = name_spans(prompt, [name])
        named = [
            index
            for index, (start, end) in enumerate(encoded["offset_mapping"])
            if any(start < last and first < end for first, last in spans)
        ] or [0]
        pooled = layers[len(layers) * 2 // 3][0, named], layers[-1][0, named], layers[-1][0]
        blanks = output.logits[0, tokens == self._tokenizer.mask_token_id]
        return torch.cat([blanks.float().flatten(), *(states.float().mean(0) for states in pooled)]).half().cpu()


class _NoOutputLayer(torch.nn.Identity):
    def __init__(self, replaced: torch.nn.Linear) -> None:
        super().__init__()
        self.bias = replaced.bias  # transformers reads it when the layer is replaced


_cloze_model = cache(ClozeModel)


def cloze_model_name(language: str) -> str:
    return model_name(f"FIRSTDAY_CLOZE_MODEL_{language.upper()}")


def cloze_model(language: str) -> ClozeModel:
    return _cloze_model(cloze_model_name(language), language)
