"""Finding many names in a text at once."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, lru_cache
from typing import Generic, TypeVar

import regex
from ahocorasick_rs import AhoCorasick

from modeling.text import fold, fold_with_origins, folds_in_place

Key = TypeVar("Key", bound=Hashable)

_SPACED_SCRIPT = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}0-9]")


@cache
def _is_word_character(character: str) -> bool:
    return _SPACED_SCRIPT.match(character) is not None


def _splits_word(text: str, position: int) -> bool:
    # Japanese has no spaces, so only a cut between two letters or digits of a spaced script is inside a word.
    return 0 < position < len(text) and _is_word_character(text[position - 1]) and _is_word_character(text[position])


class NameMatcher(Generic[Key]):
    """Matches whole words in Latin script and substrings in Japanese. Names may overlap or be shared."""

    def __init__(self, names: Iterable[tuple[str, Key]]) -> None:
        owners: dict[str, set[Key]] = defaultdict(set)
        for name, key in names:
            if pattern := fold(name):
                owners[pattern].add(key)
        self.patterns = list(owners)
        self._owners = list(owners.values())
        self._automaton = AhoCorasick(self.patterns)

    def matches(self, folded: str) -> Iterator[tuple[int, int, int]]:
        """Yield (index in `patterns`, start, end) for each name in an already folded text."""
        for pattern, start, end in self._automaton.find_matches_as_indexes(folded, overlapping=True):
            if not _splits_word(folded, start) and not _splits_word(folded, end):
                yield pattern, start, end

    def keys_in(self, folded: str) -> set[Key]:
        """The keys of the names in an already folded text."""
        return {key for pattern, _, _ in self.matches(folded) for key in self._owners[pattern]}


@lru_cache(maxsize=256)
def _matcher_for(names: tuple[str, ...]) -> NameMatcher[str]:
    return NameMatcher((name, name) for name in names)


def name_spans(text: str, names: Iterable[str]) -> list[tuple[int, int]]:
    """Where `names` stand in the unfolded `text`, as ordered, disjoint slices of code points."""
    matcher = _matcher_for(tuple(names))
    folded = fold(text)
    if folds_in_place(text, folded):
        found = [(start, end) for _, start, end in matcher.matches(folded)]
    else:
        folded, origins = fold_with_origins(text)
        found = [(origins[start][0], origins[end - 1][1]) for _, start, end in matcher.matches(folded)]
    spans: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if spans and start < spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans
