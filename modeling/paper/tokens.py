"""Posts as words, the runs of proper nouns among them, and URLs as tokens."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
from sudachipy import Dictionary, SplitMode

from modeling.matching import name_spans
from modeling.text import fold

LANGUAGES = ("en", "ja")
MAX_WORDS = 35
NAME = "<name>"
# Far more than 35 words need, and far less than Sudachi refuses.
_MAX_CHARACTERS = 1000
# The group names are the placeholders of GloVe's Twitter vectors.
_PLACEHOLDER = regex.compile(r"(?P<url>https?://[!-~]+)|(?P<user>(?<![A-Za-z0-9])@[A-Za-z0-9_]+)")
_NUMBER = regex.compile(r"\d+(?:[.,:]\d+)*")
_ENGLISH_WORD = regex.compile(r"(?i)\d+(?:[.,:]\d+)+|\w+?(?=n['’]t\b)|n['’]t\b|(?<=\w)['’](?:s|m|d|re|ve|ll)\b|\w+|\S")
_URL_DELIMITER = re.compile(r"[-/_+]")


class Token(NamedTuple):
    word: str
    proper: bool = False


@cache
def _japanese_dictionary() -> Dictionary:
    return Dictionary()


def _surfaces(text: str, language: str) -> list[tuple[str, bool]]:
    if language == "en":
        return [(word, False) for word in _ENGLISH_WORD.findall(text)]
    # A tokenizer is cheap to make and cannot be shared between threads. Mode A is closest to MeCab's short units.
    morphemes = _japanese_dictionary().tokenizer(mode=SplitMode.A).tokenize(text)
    return [(morpheme.surface(), morpheme.part_of_speech()[1] == "固有名詞") for morpheme in morphemes]


def _words(text: str, language: str) -> Iterator[Token]:
    for surface, proper in _surfaces(text, language):
        if word := fold(surface):
            yield Token("<number>") if _NUMBER.fullmatch(word) else Token(word, proper or surface[0].isupper())


@lru_cache(maxsize=65536)
def tokenize(text: str, language: str, names: tuple[str, ...] = ()) -> tuple[Token, ...]:
    """The first 35 folded words of `text`, with one placeholder for each of `names`, URLs, users and numbers."""
    text = text[:_MAX_CHARACTERS]
    spans = [(match.start(), match.end(), f"<{match.lastgroup}>") for match in _PLACEHOLDER.finditer(text)]
    spans += [(start, end, NAME) for start, end in name_spans(text, names)]
    tokens: list[Token] = []
    position = 0
    for start, end, placeholder in sorted(spans):
        if start >= position:
            tokens += [*_words(text[position:start], language), Token(placeholder)]
            position = end
    tokens += _words(text[position:], language)
    return tuple(tokens[:MAX_WORDS])


def proper_runs(tokens: tuple[Token, ...]) -> list[list[str]]:
    """Each run of capitalised words or Japanese proper nouns."""
    return [[token.word for token in run] for proper, run in groupby(tokens, lambda token: token.proper) if proper]


def url_tokens(url: str) -> list[str]:
    """Section 4.1.3: drop the parameters, then split at the delimiters."""
    address = re.split(r"[?&]", url.lower())[0]
    return [token for token in _URL_DELIMITER.split(address) if token]
