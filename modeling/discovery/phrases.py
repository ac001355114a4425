"""The phrases that several of a day's posts share, and that the stream has seldom had."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from modeling.discovery import words as w
from modeling.discovery.day import Day, Mask
from modeling.discovery.history import History, Keys, Use, extend

MAX_WORDS = 8


@dataclass(frozen=True)
class Phrase:
    words: tuple[int, ...]
    starts: list[int]  # positions in the day
    earlier: int  # at most this many uses on earlier days
    early: int = 0  # and this many in the stream's first weeks
    new_sense: bool = False


def _repeated(keys: Keys, eligible: Mask, least: int) -> Mask:
    found = np.zeros(len(keys), bool)
    _, index, counts = np.unique(keys[eligible], return_inverse=True, return_counts=True)
    found[eligible] = counts[index] >= least
    return found


def _gather(day: Day, keys: Keys, chosen: Mask, length: int) -> Iterator[tuple[tuple[int, ...], list[int]]]:
    starts: dict[int, list[int]] = defaultdict(list)
    for start, key in zip(np.flatnonzero(chosen).tolist(), keys[chosen].tolist(), strict=True):
        starts[key].append(start)
    for found in starts.values():
        yield tuple(day.words[found[0] : found[0] + length].tolist()), found


def new_phrases(day: Day, history: History, least: int, allowance: float) -> Iterator[Phrase]:
    """Each phrase that occurs twice, around a word or pair that occurs `least` times and is new.

    A phrase is no more frequent than its rarest pair of words, so the history needs no longer phrases.
    """
    inside = ~day.has(w.BREAK | w.OUTSIDE) & ~day.stuffed
    can_end = ~day.has(w.FUNCTION | w.COLON) | day.named
    can_open = (can_end | day.has(w.CAPITAL) | np.roll(day.has(w.QUOTE), 1)) & ~day.has(w.COLON)
    earlier, pair_earlier = (
        np.stack([history.count(keys, Use.ANY), history.count(keys, Use.EARLY)]) for keys in (day.words, day.pairs)
    )
    seeded = _repeated(day.words, inside & (earlier[0] <= allowance), least)
    pair_seeded = seeded | _repeated(day.pairs, inside & np.roll(inside, 1) & (pair_earlier[0] <= allowance), least)
    keys, alive = day.words, inside
    for length in range(1, MAX_WORDS + 1):
        alive = _repeated(keys, alive, 2)
        for words, starts in _gather(day, keys, alive & seeded & can_open & np.roll(can_end, 1 - length), length):
            yield Phrase(words, starts, *earlier[:, starts[0]].tolist())
        keys, alive = extend(keys, np.roll(day.words, -length)), alive & np.roll(inside, -length)
        earlier, seeded = np.minimum(earlier, np.roll(pair_earlier, -length, 1)), seeded | np.roll(pair_seeded, -length)


def turned_words(day: Day, history: History, least: int, allowance: float, days: float) -> Iterator[Phrase]:
    """Known words that are used in a new way: as a name for the first time, or presented as if they were new."""
    earlier, as_name = history.count(day.words), history.count(day.words, Use.NAME)
    usable = (
        ~day.has(w.BREAK | w.FUNCTION | w.NUMBER | w.COLON | w.OUTSIDE | w.HEADLINE | w.JAPANESE)
        & ~day.plain
        & ~day.stuffed
    )
    was_plain = (as_name <= allowance) & (4 * as_name + 2 < history.count(day.words, Use.PLAIN))
    turned = usable & was_plain & np.isin(day.words, day.words[_repeated(day.words, day.named & was_plain, 2)])
    unpresented = usable & (history.count(day.words, Use.PRESENTED) <= 1)
    presented = np.isin(day.words, day.words[_repeated(day.words, day.presented & unpresented, 2)]) & usable
    for words, starts in _gather(day, day.words, _repeated(day.words, turned | presented, least), 1):
        first = starts[0]
        known = earlier[first] > allowance or was_plain[first] or not day.traits[first] & w.RARE
        if known and len(starts) > 15 * as_name[first] / days:
            yield Phrase(words, starts, int(earlier[first]), new_sense=True)
