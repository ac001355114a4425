"""Section 4.1: candidate phrases, each with its first occurrences."""

from bisect import insort
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

import regex

from modeling.data import Post
from modeling.knowledge.mentions import could_be_name
from modeling.knowledge.words import is_function_word, is_ordinary
from modeling.paper.tokens import proper_runs, tokenize
from modeling.text import fold

LENGTHS = (2, 3, 5, 10, 20, 30, 40, 50)
_LONGEST_PHRASE = 6
_CAPITALISED = r"(?:\p{Lu}|\p{Ll}\p{Lu})[\p{L}\p{N}]*(?:[-&.]\p{Lu}[\p{L}\p{N}]*)*"
_RUN = regex.compile(rf"(?<![\w@#$/]){_CAPITALISED}(?: (?:(?:of|the|of the) )?{_CAPITALISED}| \d+\b)*")
_LOWER_CASE_WORD = regex.compile(r"(?<!\S)\p{Ll}{5,}")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:|–—] )\W*$")
_SPACE_IN_JAPANESE = regex.compile(r"(?<![!-~]) | (?![!-~])")


@dataclass
class Series:
    name: str
    posts: list[Post] = field(default_factory=list)  # the first ones, oldest first
    emerging: bool = False
    languages: frozenset[str] = frozenset()  # other Wikipedias that have the name as a title
    views: Mapping[datetime, int] = field(default_factory=dict)  # by the end of the hour or day


def _english_phrases(text: str) -> Iterator[str]:
    # In a Title Case headline capitals mark nothing.
    if not _LOWER_CASE_WORD.search(text):
        return
    for run in _RUN.finditer(text):
        first, *rest = run[0].split(" ")
        if _SENTENCE_START.search(text, 0, run.start()):
            if is_function_word(first.lower(), "en"):
                first = ""
            elif not rest and is_ordinary(first.lower(), "en"):
                continue
        if len(rest) < _LONGEST_PHRASE:
            yield " ".join((first, *rest)).strip()


def phrases(text: str, language: str) -> Iterator[str]:
    """Runs of capitalised words or Japanese proper nouns, in place of the paper's parser and entity tagger."""
    if language == "en":
        return _english_phrases(text)
    return (_SPACE_IN_JAPANESE.sub("", " ".join(run)) for run in proper_runs(tokenize(text, language)))


def first_occurrences(posts: Iterable[Post], language: str) -> dict[str, Series]:
    """By folded phrase, those that occur at least twice. The posts may come in any order."""
    found: dict[str, Series] = {}
    for post in posts:
        for key, name in {fold(phrase): phrase for phrase in phrases(post.text, language)}.items():
            series = found.get(key) or found.setdefault(key, Series(name))
            if len(series.posts) < LENGTHS[-1] or post.time < series.posts[-1].time:
                insort(series.posts, post, key=lambda one: one.time)
                del series.posts[LENGTHS[-1] :]
    return {key: series for key, series in found.items() if len(series.posts) > 1 and could_be_name(key, language)}
