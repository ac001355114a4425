"""Kinds of phrases that are written like names, but name nothing new."""

import re
from collections.abc import Sequence

import numpy as np

from modeling.discovery import lexicon
from modeling.discovery import words as w
from modeling.discovery.history import History, Use

_MAX_CHARACTERS = 80
_MEASURE = re.compile(r"\d+[a-z]|(?:q\d)?fy\d+|m\d\.\d").fullmatch


def is_junk(words: Sequence[str], traits: Sequence[int], history: History) -> bool:
    """`words` are folded."""
    if not 2 <= sum(map(len, words)) <= _MAX_CHARACTERS or words[-1] == "i":
        return True
    if len(words) == 1 and (
        _MEASURE(words[0]) or _is_ticker(words[0], traits[0], history) or _is_pair(words[0], history)
    ):
        return True
    if len(words) == 2 and traits[1] & w.NUMBER and _is_ticker(words[0], traits[0], history):
        return True
    # The company's own name is a candidate already, and may be far from new.
    if words[-1] in lexicon.COMPANY_ENDINGS and sum(map(len, words[:-1])) != 1:
        return True
    return any(test(words, traits) for test in (_is_date, _is_people, _is_place, _is_list, _is_tags))


def _is_ticker(word: str, traits: int, history: History) -> bool:
    return bool(traits & w.SHOUTED) and history.count(np.array([w.key_of("$" + word)], np.uint64))[0] > 2


def _is_pair(word: str, history: History) -> bool:
    """Two well-known countries or leaders with a hyphen between them."""
    if "-" not in word or not word.replace("-", "").isalpha():
        return False
    parts = np.array([w.key_of(part) for part in word.split("-")], np.uint64)
    return bool((history.count(parts, Use.NAME) > 10 + 3 * history.count(parts, Use.PLAIN)).all())


def _is_tags(words: Sequence[str], traits: Sequence[int]) -> bool:
    """A hashtag among other words, or a handle without its sign."""
    if any(trait & w.HASHTAG for trait in traits):
        return len(words) > 1
    return any("_" in word for word in words)


def _is_date(words: Sequence[str], traits: Sequence[int]) -> bool:
    """Or a round of a competition."""
    pairs = zip(words, traits, strict=True)
    if all(word in lexicon.CALENDAR_WORDS or trait & (w.NUMBER | w.FUNCTION) for word, trait in pairs):
        return True
    return 1 < len(words) < 4 and bool(traits[-1] & w.NUMBER) and words[-2] in lexicon.CALENDAR_WORDS


def _is_people(words: Sequence[str], traits: Sequence[int]) -> bool:
    counted = len(words) == 2 and words[0] in lexicon.COUNTING_WORDS
    return bool(traits[-1] & w.PEOPLE) and (len(words) == 1 or counted or words[-1].endswith("s"))


def _is_place(words: Sequence[str], traits: Sequence[int]) -> bool:
    """One that the Japanese dictionary has, or a station."""
    pairs = zip(words, traits, strict=True)
    known = all(trait & (w.PLACE | w.CONNECTOR) or word in lexicon.PLACE_ENDINGS for word, trait in pairs)
    return known or words[-1].endswith("駅")


def _is_list(words: Sequence[str], traits: Sequence[int]) -> bool:
    """The Japanese dot joins the parts of a foreign name. Anywhere else it lists things or gives a person's side."""
    return "・" in words and (
        bool(traits[0] & w.PLACE) or not all(word == "・" or w.is_katakana(word) for word in words)
    )
