"""Finding a knowledge base's surface forms in posts, when there are too many of them for one automaton."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from modeling.knowledge.words import is_function_word, is_ordinary
from modeling.matching import NameMatcher

_UNIT = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}0-9]+|\S")
# The paper asks for three letters or digits. Two kanji say as much.
_LONG_ENOUGH = regex.compile(r"(?:[\p{L}\p{N}].*?){3}|\p{Han}{2}")
_NO_NAME = regex.compile(r"[\p{Hiragana}\d\W]+")
_KATAKANA_PAIR = regex.compile(r"[\p{Katakana}ー]{2}")
_SLOTS = 2**26


class Sieve:
    """A Bloom filter of the words, and pairs of words, in some texts. It lets through every phrase that they hold."""

    def __init__(self, folded: Iterable[str]) -> None:
        self._seen = bytearray(_SLOTS)
        for text in folded:
            units = _UNIT.findall(text)
            for part in (*units, *pairwise(units)):
                self._seen[hash(part) % _SLOTS] = 1

    def __contains__(self, key: str) -> bool:
        units = _UNIT.findall(key)
        return all(self._seen[hash(part) % _SLOTS] for part in (pairwise(units) if len(units) > 1 else units))


def could_be_name(key: str, language: str) -> bool:
    if not _LONG_ENOUGH.search(key) or _NO_NAME.fullmatch(key):
        return False
    return not all(is_function_word(word, language) for word in key.split())


class FormFinder:
    def __init__(self, keys: Iterable[str], language: str) -> None:
        self._matcher = NameMatcher((key, 0) for key in keys if could_be_name(key, language))
        self._language = language

    def forms_in(self, text: str, folded: str) -> Iterator[str]:
        """The longest forms from left to right, but for ordinary words that the post writes as such."""
        reached = 0
        for pattern, start, end in sorted(self._matcher.matches(folded), key=lambda match: (match[1], -match[2])):
            key = self._matcher.patterns[pattern]
            if start < reached or any(_KATAKANA_PAIR.match(folded, edge - 1) for edge in (start, end) if edge):
                continue
            if not (key.islower() and key in text and is_ordinary(key, "en")):
                reached = end
                yield key
