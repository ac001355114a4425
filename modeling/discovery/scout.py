"""Reading a stream day by day, and reporting the names that are new in it."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import date
from statistics import median
from typing import Self

import orjson

from modeling.data import Post
from modeling.discovery import words as w
from modeling.discovery.bar import Bar, threshold_for
from modeling.discovery.day import Day
from modeling.discovery.folding import best_first, fold_forms
from modeling.discovery.history import History
from modeling.discovery.independence import support_of
from modeling.discovery.names import NameJudge
from modeling.discovery.phrases import new_phrases, turned_words
from modeling.discovery.register import Finding, Register
from modeling.emergence.wording import check_language

# Raised whenever a stored scout cannot go on as this code would have.
REVISION = 2
_RECENT_DAYS = 14
# After every so many posts the history is halved, which keeps the sketch accurate and lets old names fade.
_REMEMBERED_POSTS = 2_000_000


class Scout:
    """What it finds on a day depends on that day and the days before it alone."""

    def __init__(self, language: str, threshold: int | None = None) -> None:
        """A name bursts when it is in more than `threshold` independent posts. None follows the stream's volume."""
        self.language, self.threshold = check_language(language), threshold
        self.register = Register()
        self._history = History()
        self._posts = self._since_halving = 0
        self._volumes: list[int] = []
        self._authors: list[int] = []
        self._split = w.splitter(language)

    def read(self, when: date, posts: Iterable[Post]) -> None:
        """Read one whole day, later than those before. What it holds goes into `register`."""
        day = Day(posts, self._split)
        if not day.posts:
            return
        authors = {post.author or index for index, post in enumerate(day.posts)}
        self._volumes = [*self._volumes, len(day.posts)][-_RECENT_DAYS:]
        self._authors = [*self._authors, len(authors)][-_RECENT_DAYS:]
        volume = median(self._volumes)
        threshold = self.threshold or threshold_for(volume)
        bar = Bar(threshold, volume, self._posts / volume, max(self._authors), chosen=self.threshold is not None)
        if bar.open:
            for finding in self._search(when, day, bar):
                self.register.enter(finding)
        day.add_to(self._history, bar.early)
        self._posts += len(day.posts)
        self._since_halving += len(day.posts)
        if self._since_halving > max(_REMEMBERED_POSTS, _RECENT_DAYS * volume):
            self._history.halve()
            self._since_halving = 0

    def _search(self, when: date, day: Day, bar: Bar) -> Iterator[Finding]:
        phrases = list(new_phrases(day, self._history, bar.least, bar.allowance))
        if bar.settled:
            phrases += turned_words(day, self._history, bar.threshold + 1, bar.allowance, bar.age)
        forms = {form.words: form for form in map(NameJudge(day, self._history).form_of, phrases) if form}
        for group in fold_forms(forms.values()):
            if len(group[0].posts) >= bar.least:
                names = best_first(group)
                support = support_of(day, group[0].posts, bar.per_author)
                if bar.admits(names[0], support):
                    posts = support.independent
                    burst = when if posts > bar.threshold else None
                    yield Finding([form.text for form in names], when, posts, burst, names[0].phrase.new_sense)

    def dump(self) -> tuple[bytes, bytes]:
        """The state as JSON, and the history."""
        state = {
            "language": self.language,
            "threshold": self.threshold,
            "posts": self._posts,
            "since_halving": self._since_halving,
            "volumes": self._volumes,
            "authors": self._authors,
            "findings": [asdict(finding) for finding in self.register.findings],
        }
        return orjson.dumps(state), self._history.dump()

    @classmethod
    def load(cls, stored: bytes, history: bytes) -> Self:
        state = orjson.loads(stored)
        scout = cls(state["language"], state["threshold"])
        scout._posts, scout._since_halving = state["posts"], state["since_halving"]
        scout._volumes, scout._authors = state["volumes"], state["authors"]
        scout._history = History(history)
        scout.register = Register(
            Finding(**row | {key: row[key] and date.fromisoformat(row[key]) for key in ("day", "burst")})
            for row in state["findings"]
        )
        return scout
