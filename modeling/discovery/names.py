"""Telling which shared phrases are names, from how the day's posts write them and what stands beside them."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from modeling.discovery import words as w
from modeling.discovery.day import Day
from modeling.discovery.history import History, Use
from modeling.discovery.junk import is_junk
from modeling.discovery.phrases import Phrase
from modeling.text import fold

_THE = w.DETERMINER | w.CONNECTOR


class Kind(Enum):
    NAME = auto()
    OPEN = auto()  # an ordinary word whose case says nothing
    PLAIN = auto()
    NUMBER = auto()
    LINK = auto()  # "of", a colon
    ARTICLE = auto()  # one that is never in lower case
    GRAMMAR = auto()


@dataclass(frozen=True)
class Form:
    """One way in which the day's posts write a name."""

    text: str
    phrase: Phrase
    posts: frozenset[int]
    certain: bool  # its case or quotation marks show it to be a name
    whole: bool  # some post has it with no other name touching it
    traits: tuple[int, ...]

    @property
    def words(self) -> tuple[int, ...]:
        return self.phrase.words

    @property
    def unfamiliar(self) -> bool:
        return any(trait & w.RARE for trait in self.traits)


class NameJudge:
    def __init__(self, day: Day, history: History) -> None:
        usually_name = history.count(day.words, Use.NAME) > history.count(day.words, Use.PLAIN)
        likely = (usually_name | day.has(w.RARE)) & ~day.plain
        naming = (day.named | likely) & ~day.has(w.BREAK | w.FUNCTION | w.OUTSIDE | w.PEOPLE | w.HASHTAG | w.HEADLINE)
        self._day, self._history = day, history
        # Lists, since single items are read far faster from them than from arrays.
        self._traits, self._words, self._post_of = day.traits.tolist(), day.words.tolist(), day.post_of.tolist()
        self._named, self._plain, self._likely = day.named.tolist(), day.plain.tolist(), likely.tolist()
        self._naming = naming.tolist()
        # "Harbour Master" is not whole before "'s Day", nor "Quillo" before "3".
        self._goes_on = (naming | day.has(w.NUMBER) | (day.has(w.POSSESSIVE) & np.roll(day.named, -1))).tolist()

    def form_of(self, phrase: Phrase) -> Form | None:
        length = len(phrase.words)
        starts = phrase.starts
        if phrase.new_sense:
            starts = [start for start in starts if self._stands_alone(start, length)]
        posts = frozenset(self._post_of[start] for start in starts)
        if len(posts) < 2:
            return None
        columns = [[start + offset for start in starts] for offset in range(length)]
        kinds = [self._kind(column) for column in columns]
        # The spelling of a post that chose its capitals, rather than of a headline or a hashtag.
        best = max(starts, key=lambda start: self._spelling_rank(start, length))
        traits = self._traits[best : best + length]
        text = self._day.written(best, length)
        quoted = 2 * sum(self._traits[start - 1] & self._traits[start + length] & w.QUOTE > 0 for start in starts)
        titled = quoted >= len(starts) and _is_title(kinds, traits)
        if phrase.new_sense and not self._is_turned(starts):
            return None
        if not (titled or self._is_name(kinds, traits, columns) or self._is_noun_phrase(kinds, traits, columns)):
            return None
        if is_junk([fold(piece) for piece in self._day.pieces[best : best + length]], traits, self._history):
            return None
        certain = titled or (Kind.NAME in kinds and Kind.PLAIN not in kinds and kinds[-1] is not Kind.OPEN)
        whole = any(self._stands_alone(start, length) for start in starts) and not self._always_continued(columns)
        return Form(text, phrase, posts, certain, whole, tuple(traits))

    def _spelling_rank(self, start: int, length: int) -> tuple[int, int]:
        span = range(start, start + length)
        marked = sum(self._traits[at] & (w.HASHTAG | w.SHOUTED) > 0 for at in span)
        return -marked, sum(
            2 * (self._named[at] or self._plain[at]) + (self._traits[at] & w.CAPITAL > 0) for at in span
        )

    def _stands_alone(self, start: int, length: int) -> bool:
        return not self._naming[start - 1] and not self._goes_on[start + length]

    def _always_continued(self, columns: list[list[int]]) -> bool:
        """Whether nearly every post has the same capitalised word beside the phrase."""
        for column, step in ((columns[0], -1), (columns[-1], 1)):
            beside = [
                at + step for at in column if self._traits[at + step] & (w.FUNCTION | w.OUTSIDE | w.HEADLINE) == 0
            ]
            if sum(self._named[at] for at in beside) > len(beside) / 3:
                repeats = Counter(self._words[at] for at in beside if not self._traits[at] & w.BREAK)
                if max(repeats.values(), default=0) > 0.85 * len(column):
                    return True
        # In Japanese, a number before a kanji counts something.
        return all(
            self._traits[at] & w.NUMBER and self._traits[at + 1] & w.JAPANESE and self._plain[at + 1]
            for at in columns[-1]
        )

    def _is_turned(self, starts: list[int]) -> bool:
        """Whether enough posts present the word, or give it a capital that no longer name accounts for."""

        def capital_beside(at: int, step: int) -> bool:
            at += step
            while self._traits[at] & (w.FUNCTION | w.POSSESSIVE) and not self._named[at]:
                at += step
            return self._named[at] or bool(self._traits[at] & w.NUMBER)

        presented = sum(self._day.presented[at] for at in starts)
        named = sum(self._named[at] and not capital_beside(at, -1) and not capital_beside(at, 1) for at in starts)
        if sum(self._named[at] for at in starts) < 2:
            return False
        word = np.array(self._words[starts[0] : starts[0] + 1], np.uint64)
        if self._history.count(word, Use.NAME) > 2 + self._history.count(word, Use.PLAIN):
            return presented >= max(3, len(starts) / 5)
        return presented + named >= max(3, len(starts) / 4)

    def _kind(self, column: list[int]) -> Kind:
        traits = self._traits[column[0]]
        if traits & w.NUMBER:
            return Kind.NUMBER
        named, plain = sum(self._named[at] for at in column), sum(self._plain[at] for at in column)
        if named > plain:
            return Kind.NAME
        if traits & _THE == _THE and not plain and any(self._traits[at] & w.CAPITAL for at in column):
            return Kind.ARTICLE
        if traits & (w.CONNECTOR | w.COLON):
            return Kind.LINK
        if traits & w.FUNCTION:
            return Kind.GRAMMAR
        if traits & (w.UNSEEN | w.VERB) == w.UNSEEN or (not plain and self._likely[column[0]]):
            return Kind.NAME
        return Kind.PLAIN if plain else Kind.OPEN

    def _varied(self, column: list[int], step: int) -> bool:
        """Whether the phrase ends here: no one word goes on from it in most posts."""
        beside = Counter(
            self._words[at + step] for at in column if not self._traits[at + step] & (w.BREAK | w.DETERMINER)
        )
        return len(column) > 2 and max(beside.values(), default=0) <= 0.6 * len(column)

    def _is_name(self, kinds: list[Kind], traits: list[int], columns: list[list[int]]) -> bool:
        first, last = kinds[0], kinds[-1]
        if Kind.PLAIN in kinds or Kind.GRAMMAR in kinds or traits[0] & w.PRESENTS:
            return False
        if first in (Kind.NUMBER, Kind.LINK) or last in (Kind.LINK, Kind.ARTICLE):
            return False
        if traits[0] & w.FUNCTION and not (first in (Kind.NAME, Kind.ARTICLE) and traits[0] & _THE == _THE):
            return False
        if (traits[0] | traits[-1]) & w.HEADLINE and Kind.OPEN in (first, last):
            return False
        if any(trait & w.COLON for trait in traits) and not self._has_subtitle(traits, columns):
            return False
        if any(kind is Kind.OPEN and trait & (w.VERB | w.PRESENTS) for kind, trait in zip(kinds, traits, strict=True)):
            return False
        if last is Kind.OPEN and not self._varied(columns[-1], 1):
            return False
        if first is Kind.OPEN and not self._varied(columns[0], -1):
            return False
        return Kind.NAME in kinds or kinds.count(Kind.OPEN) > 1 or bool(traits[0] & w.HASHTAG)

    def _has_subtitle(self, traits: list[int], columns: list[list[int]]) -> bool:
        """A colon is part of a name, and not the end of a headline's kicker, if it also occurs inside a sentence."""
        inside = any(not self._traits[at - 1] & w.OPENER for at in columns[0])
        return inside or (len(columns[0]) > 3 and not traits[-2] & w.COLON)

    def _is_noun_phrase(self, kinds: list[Kind], traits: list[int], columns: list[list[int]]) -> bool:
        """Ordinary words need far more evidence than a name does."""
        if not 2 <= len(kinds) <= 3 or not set(kinds) <= {Kind.NAME, Kind.OPEN, Kind.PLAIN} or len(columns[0]) < 6:
            return False
        determined = sum(self._traits[at - 1] & w.DETERMINER > 0 for at in columns[0])
        # A name and a noun, as in "Brackwater inquiry", needs no article in a headline.
        about_name = kinds[0] is Kind.NAME and len(columns[0]) >= 12
        if traits[-1] & (w.VERB | w.HEADLINE) or not (about_name or 2 * determined >= len(columns[0])):
            return False
        return self._varied(columns[0], -1) and self._varied(columns[-1], 1)


def _is_title(kinds: list[Kind], traits: list[int]) -> bool:
    """Whether a quotation is the title of something, rather than what someone said."""
    if traits[-1] & w.JAPANESE:
        return Kind.NAME in kinds or (len(kinds) > 1 and Kind.GRAMMAR not in kinds)
    return (
        Kind.PLAIN not in kinds and bool(traits[0] & (w.CAPITAL | w.PROPER | w.NUMBER)) and set(kinds) != {Kind.NUMBER}
    )
