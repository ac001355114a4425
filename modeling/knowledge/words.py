"""Telling names from ordinary words."""

from functools import cache

import regex
from wordfreq import top_n_list

from modeling.knowledge.titles import surface
from modeling.paper.tokens import tokenize
from modeling.text import fold

_FUNCTION_WORDS = 200
_COMMON_WORDS = 20_000
_WORD = regex.compile(r"[\p{L}\p{N}]+(?:['’]\p{L}+)?")
_KATAKANA_OR_CAPITAL = regex.compile(r"[\p{Katakana}\p{Lu}]")
_MINOR = frozenset(
    _WORD.findall(
        "a an the and or but nor of in on at to for from by with into over under about after before against between"
        " as vs v de del la le van von der da di du al bin"
    )
)


@cache
def _commonest(language: str, count: int) -> frozenset[str]:
    return frozenset(top_n_list(language, count))


def is_function_word(key: str, language: str) -> bool:
    return key in _commonest(language, _FUNCTION_WORDS)


def is_ordinary(key: str, language: str) -> bool:
    """Whether a folded phrase has common words only."""
    return _commonest(language, _COMMON_WORDS).issuperset(_WORD.findall(key))


def is_named_entity(title: str, description: str, language: str) -> bool:
    """The heuristics of Bunescu and Pașca (2006). A description, or else a word list, stands in for the article."""
    name = surface(title)
    if language == "ja":
        proper = _KATAKANA_OR_CAPITAL.search(name) or any(token.proper for token in tokenize(name, "ja"))
        return bool(proper) and not name.endswith("一覧")
    words = [word for word in _WORD.findall(name) if word not in _MINOR]
    if len(_WORD.findall(name)) > 1:
        return not any(word.islower() and word[0].isalpha() for word in words) and any(map(str.isalpha, name))
    if sum(map(str.isupper, name)) > 1:
        return True
    inside = regex.findall(rf"(?i)(?<=[^.!?\s]\s+){regex.escape(name)}\b", description)
    if inside:
        return sum(word[0].isupper() for word in inside) >= 0.75 * len(inside)
    return not is_ordinary(fold(name), "en")
