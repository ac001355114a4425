"""Asking a masked language model what kind of thing a name is, after showing it posts about that name."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from modeling.encoders import RowCache, load_pretrained, model_name, token_batches
from modeling.matching import name_spans
from modeling.stored_rows import stored

CONTEXT_TOKENS = 150
_PROMPT_TOKENS = 512
_NAME_TOKENS = 24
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
        run = stored(self._run, torch.float16, name, self._model.dtype, _POOLED_STATES)
        self._cached = RowCache(run, (self._blanks + _POOLED_STATES) * self._width, size=12_000)

    def ask(self, questions: Sequence[tuple[str, Sequence[str]]]) -> list[Answer]:
        """An answer for each name, given as many of its texts as fit, from the first on."""
        rows = self._cached([self._prompt(name, texts) for name, texts in questions])
        return [Answer(*row.float().view(-1, self._width).split([self._blanks, _POOLED_STATES])) for row in rows]

    def _prompt(self, name: str, texts: Sequence[str]) -> tuple[str, str]:
        name, _ = self._clip(name, _NAME_TOKENS)
        shown, room = [], CONTEXT_TOKENS
        for text in texts:
            clipped, size = self._clip(text, _POST_TOKENS)
            if (room := room - size) < 0:
                break
            shown.append(clipped)
        # In a fixed order, so that a new ranking of the same posts needs no new pass.
        posts = _SEPARATORS[self.language].join(sorted(shown))
        return _PROMPTS[self.language].format(name=name, posts=posts, blank=self._tokenizer.mask_token), name

    def neutral_blanks(self) -> Tensor:
        return torch.cat([answer.blanks for answer in self.ask([(name, ()) for name in _NEUTRAL_NAMES[self.language]])])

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

    def _clip(self, text: str, limit: int) -> tuple[str, int]:
        """`text` on one line, without what would be read as a special token, cut to `limit` tokens; and its size."""
        for token in self._tokenizer.all_special_tokens:
            text = text.replace(token, " ")
        text = " ".join(text.split())
        ends = [end for _, end in self._encode(text, limit)["offset_mapping"]]
        return text[: max(ends)], len(ends)

    def _encode(self, text: str, limit: int) -> dict[str, list]:
        return self._tokenizer(text, return_offsets_mapping=True, truncation=True, max_length=limit)

    def _run(self, prompts: list[tuple[str, str]]) -> Tensor:
        encoded = [self._encode(prompt, _PROMPT_TOKENS) for prompt, _ in prompts]
        padding = self._tokenizer.pad_token_id
        rows = {}
        for indexes, batch in token_batches([item["input_ids"] for item in encoded], padding):
            output = self._model(input_ids=batch, attention_mask=batch != padding, output_hidden_states=True)
            layers = output.hidden_states
            for index, tokens, words, middle, last in zip(
                indexes, batch, output.logits, layers[len(layers) * 2 // 3], layers[-1], strict=True
            ):
                named = _name_tokens(*prompts[index], encoded[index]["offset_mapping"])
                pooled = (states.float().mean(0) for states in (middle[named], last[named], last[tokens != padding]))
                rows[index] = torch.cat([words[tokens == self._tokenizer.mask_token_id].float().flatten(), *pooled])
        return torch.stack([rows[index] for index in range(len(prompts))]).half().cpu()


def _name_tokens(prompt: str, name: str, offsets: Sequence[tuple[int, int]]) -> list[int]:
    """The positions of the name's tokens, or the first position if the name is blank."""
    spans = name_spans(prompt, [name])
    return [
        index
        for index, (start, end) in enumerate(offsets)
        if any(start < last and first < end for first, last in spans)
    ] or [0]


class _NoOutputLayer(torch.nn.Identity):
    def __init__(self, replaced: torch.nn.Linear) -> None:
        super().__init__()
        self.bias = replaced.bias  # transformers reads it when the layer is replaced


_cloze_model = cache(ClozeModel)


def cloze_model_name(language: str) -> str:
    return model_name(f"FIRSTDAY_CLOZE_MODEL_{language.upper()}")


def cloze_model(language: str) -> ClozeModel:
    return _cloze_model(cloze_model_name(language), language)
