"""One day's posts as one run of words, with what their spelling and the history say about each word."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from modeling.data import Post
from modeling.discovery import words as w
from modeling.discovery.history import History, Use, extend

Mask = NDArray[np.bool_]

_REPOST = re.compile(r"(?i:^\W*rt @)|\bRT @?\w+:").search
_STUFFED = 8
_LINK = re.compile(r"https?:\S*")


class Day:
    """Reposts and exact copies are left out. An `END` stands before and after each post."""

    def __init__(self, posts: Iterable[Post], split: w.Splitter) -> None:
        originals: dict[str, Post] = {}
        authors: dict[str, set[str]] = defaultdict(set)
        for post in posts:
            if not _REPOST(post.text):
                text = _LINK.sub("", post.text)
                originals.setdefault(text, post)
                authors[text].add(post.author)
        self.posts = list(originals.values())
        self.carriers = [len(found) for found in authors.values()]  # per post, the authors who ran it
        self.pieces, codes, self.starts = [""], [w.END], [1]
        for post in self.posts:
            pieces, words = split(post.text)
            self.pieces += [*pieces, ""]
            codes += [*words, w.END]
            self.starts.append(len(codes))
        coded = np.array(codes, np.uint64)
        self.words = coded >> np.uint64(w.TRAIT_BITS)
        self.traits = (coded & np.uint64(2**w.TRAIT_BITS - 1)).astype(np.int32)
        self.pairs = extend(np.roll(self.words, 1), self.words)  # each word with the one before it
        self.post_of = np.searchsorted(self.starts, np.arange(len(codes)), "right") - 1
        self.named, self.plain = self._chosen_case()
        self.presented = self._presented()
        tags = self._per_post(self.has(w.HASHTAG)) + 2 * self._per_post(self.has(w.TICKER))
        self.stuffed = tags >= _STUFFED  # the words of posts that are written to be found, not to be read

    def has(self, traits: int) -> Mask:
        return self.traits & traits != 0

    def _per_post(self, mask: Mask) -> NDArray[np.int64]:
        return np.bincount(self.post_of[mask], minlength=len(self.starts))[self.post_of]

    def _chosen_case(self) -> tuple[Mask, Mask]:
        """Where the writer chose a capital, and where lower case. Title Case and all lower case show no choice."""
        opens = np.roll(self.has(w.OPENER), 1)
        opens |= np.roll(opens & self.has(w.QUOTE), 1)
        content = ~self.has(w.FUNCTION | w.BREAK | w.HASHTAG)
        capitals = self._per_post(content & self.has(w.CAPITAL))
        small = self._per_post(content & self.has(w.LOWER | w.JAPANESE))
        title_case = (small == 0) | (capitals > 3 * small)
        emphasised = self.has(w.SHOUTED) & self.has(w.FAMILIAR | w.VERB)
        chosen = self.has(w.CAPITAL) & ~self.has(w.HASHTAG) & ~emphasised & ~title_case & ~opens
        cased = (capitals > 0) | self.has(w.JAPANESE) | (self._per_post(opens & self.has(w.CAPITAL)) > 0)
        return chosen | self.has(w.PROPER), self.has(w.LOWER) & ~self.has(w.HASHTAG) & cased

    def _presented(self) -> Mask:
        """The words that follow "called" or the like, or stand alone in quotation marks."""
        quotes, cues = self.has(w.QUOTE), self.has(w.PRESENTS)
        return (
            np.roll(cues | (quotes & np.roll(cues, 1)), 1) | (np.roll(quotes, 1) & np.roll(quotes, -1))
        ) & ~self.plain

    def written(self, start: int, length: int) -> str:
        return " ".join("".join(self.pieces[start : start + length]).split())

    def add_to(self, history: History, early: bool) -> None:
        inside = ~self.has(w.BREAK)
        paired = inside & np.roll(inside, 1)
        for use in (Use.ANY, Use.EARLY) if early else (Use.ANY,):
            history.add(np.concatenate([self.words[inside | self.has(w.TICKER)], self.pairs[paired]]), use)
        history.add(np.concatenate([self.words[self.named], self.pairs[self.named & paired]]), Use.NAME)
        history.add(self.words[self.plain], Use.PLAIN)
        history.add(self.words[self.presented & inside], Use.PRESENTED)
