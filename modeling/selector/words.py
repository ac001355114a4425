"""A post as the selector sees it: its words with the name masked, and a static vector for each word."""

import re
from functools import cache, lru_cache

import torch
from torch import Tensor

from modeling.encoders import SentenceEncoder, sentence_encoder
from modeling.text import fold

MASK = "§"
_MAX_CHARACTERS = 600
_MIN_STEM, _MAX_STEM = 3, 16
_NOISE = re.compile(r"^(?:rt @\w+:? ?)+|https?://\S+")
# Japanese has no spaces: a run of kana stands for a word, and so does each pair of kanji.
_WORD = re.compile(r"[a-z0-9]+|[ァ-ー]+|[ぁ-ゖ]+|[一-龥]{1,2}|[^\W\d_ぁ-ー一-龥]+|\S")


@lru_cache(maxsize=256)
def _name_pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    # Masking needs no positions in the original text, and this is several times faster than finding them.
    patterns = [
        re.escape(name) + ("(?![a-z0-9])" if name[-1].isascii() and name[-1].isalnum() else "")
        for name in sorted(filter(None, map(fold, names)), key=len, reverse=True)
    ]
    return re.compile("|".join(patterns) or "(?!)")


def _without_noise(folded: str) -> str:
    return _NOISE.sub("", folded) if "@" in folded or "://" in folded else folded


def masked_text(text: str, names: tuple[str, ...]) -> str:
    """`text` folded, without links, and with `MASK` for each name."""
    return _name_pattern(names).sub(MASK, _without_noise(fold(text[:_MAX_CHARACTERS])))


def masked_words(text: str, names: tuple[str, ...]) -> list[str]:
    """The folded words and punctuation of `text`. Each name is `MASK`, and is paired with its two neighbours."""
    words = _WORD.findall(masked_text(text, names))
    if MASK in words:
        position = words.index(MASK)
        before = words[position - 1] if position else "^"
        after = words[position + 1] if position + 1 < len(words) else "$"
        words += (f"{before}_{MASK}", f"{MASK}_{after}")
    return words


@cache
def _stems(encoder: SentenceEncoder) -> tuple[dict[str, int], Tensor, Tensor]:
    # Sorted so that a piece that starts a word, marked ▁, wins over the same letters inside a word.
    pieces = sorted(encoder.tokenizer.get_vocab().items(), key=lambda item: item[0].startswith("▁"))
    table = encoder.model.get_input_embeddings().weight.cpu()
    rows = {stem: row for piece, row in pieces if (stem := piece.removeprefix("▁")).isalpha()}
    return rows, table, table[::16].float().mean(0)


def word_vectors(words: list[str]) -> Tensor:
    """The encoder's input embedding of each word's longest known beginning, or zeros. No transformer layer runs."""
    rows, table, centre = _stems(sentence_encoder())
    found = []
    for word in words:
        stem = word[:_MAX_STEM]
        while len(stem) > _MIN_STEM and stem not in rows:
            stem = stem[:-1]
        found.append(rows.get(stem, -1))
    indexes = torch.tensor(found)
    vectors = table[indexes].float().sub_(centre)
    return vectors.mul_((indexes[:, None] >= 0) / vectors.norm(dim=1, keepdim=True))
