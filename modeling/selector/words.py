"""A post as the selector sees it: its words with the name masked, and a static vector for each word."""

import re
from functools import cache, lru_cache

import torch
from torch import Tensor
from torch.nn.functional import normalize

from modeling.encoders import RowCache, SentenceEncoder
from modeling.text import fold

MASK = "§"
_MAX_CHARACTERS = 600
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


def masked_text(text: str, names: tuple[str, ...]) -> str:
    """`text` folded, without links, and with `MASK` for each name."""
    return _name_pattern(names).sub(MASK, _NOISE.sub("", fold(text[:_MAX_CHARACTERS])))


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
def word_vectors(encoder: SentenceEncoder) -> RowCache[str]:
    """A word's vector is the mean input embedding of its pieces, so no transformer layer runs."""
    table = encoder.model.get_input_embeddings().weight.cpu()
    centre = table[::16].float().mean(0)

    def compute(words: list[str]) -> Tensor:
        pieces = encoder.tokenizer(words, add_special_tokens=False)["input_ids"]
        owners = torch.tensor([owner for owner, ids in enumerate(pieces) for _ in ids], dtype=torch.long)
        embeddings = table[[piece for ids in pieces for piece in ids]].float() - centre
        vectors = torch.zeros(len(words), encoder.width).index_add(0, owners, embeddings)
        return normalize(vectors) * torch.tensor([word.isalpha() for word in words])[:, None]

    return RowCache(compute, encoder.width, size=100_000)
