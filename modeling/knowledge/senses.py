"""Choosing among the titles that share a name. The weights are set by hand, as log odds."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache

import regex

from modeling.knowledge.titles import split_title
from modeling.text import fold
from modeling.tree import builtin_types
from modeling.typer.cues import cues_for

_WORD = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}]{3,}|[\p{Katakana}ー]{3,}|\p{Han}{2}")
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        "about after also based been before being between during first from have into known more most other over"
        " than that their them then there they this through under were what when where which while will with"
        " all and are but can for had has her his how its new not off one our out she the two was who why you",
    )
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_SAME_NEWS_DAYS = 60
_OLDER_SENSE_DAYS = 365


@dataclass(frozen=True)
class Sense:
    title: str
    known_by: date  # the day of its creation, or failing that of its snapshot
    dated: bool = False
    type: str = ""  # a built-in type
    description: str = ""
    disambiguation: bool = False
    qualified: bool = False  # the name leads here only with a qualifier, so this is not its main sense


@dataclass(frozen=True)
class Context:
    """What is known about a name where it is used."""

    name: str
    texts: Sequence[str]
    day: date | None = None
    types: Mapping[str, float] = field(default_factory=dict)  # built-in types, given or predicted
    new_sense: bool = False


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(fold(text))) - _FUNCTION_WORDS


@cache
def lineages() -> dict[str, tuple[str, ...]]:
    """Each built-in type, followed by its ancestors and its coarse type."""
    found: dict[str, tuple[str, ...]] = {}
    for known in builtin_types():
        found[known.name] = (known.name, *found.get(known.parent, (known.coarse,)))
    return found


@cache
def _type_words() -> dict[str, set[str]]:
    types, words = builtin_types(), dict[str, set[str]]()
    for language in ("en", "ja"):
        for known, cues in zip(types, cues_for(types, language), strict=True):
            words.setdefault(known.name, set()).update(words_of(" ".join(cues.kinds | cues.topics)))
    return words


@cache
def _types_by_label() -> dict[str, str]:
    return {fold(label): known.name for known in builtin_types() for label in (known.label_en, known.label_ja)}


@lru_cache(maxsize=4096)
def _profile(sense: Sense) -> tuple[str, set[str]]:
    """The sense's type, which a qualifier such as "2019 film" can give, and its own words."""
    words = fold(split_title(sense.title)[1]).split()
    named = (_types_by_label().get(" ".join(words[start:])) for start in range(len(words)))
    return sense.type or next(filter(None, named), ""), words_of(f"{sense.title} {sense.description}")


def _type_fit(sense_type: str, types: Mapping[str, float]) -> float:
    if not (sense_type and types):
        return 0
    own, fit = lineages()[sense_type], 0.0
    for name, probability in types.items():
        other = lineages()[name]
        fit += probability * (1 if name in own or sense_type in other else 0.3 if own[-1] == other[-1] else 0)
    return math.log((fit + 0.01) / 0.25) / 2


def _time_fit(sense: Sense, context: Context) -> float:
    if context.day is None:
        return 0
    age = (context.day - sense.known_by).days
    year = _YEAR.search(split_title(sense.title)[1])
    if context.new_sense and (age > _OLDER_SENSE_DAYS or (year and int(year[0]) < context.day.year - 1)):
        return -math.inf
    return 1 if sense.dated and abs(age) <= _SAME_NEWS_DAYS else 0


def best_sense(senses: Sequence[Sense], context: Context) -> tuple[float, Sense | None]:
    """The sense that fits the context best, and its score. Above 0, it is likelier meant than not."""
    senses = [sense for sense in senses if not sense.disambiguation]
    name = words_of(context.name)
    posts_with = Counter(word for text in context.texts for word in words_of(text) - name)
    senses_with = Counter(word for sense in senses for word in _profile(sense)[1])

    def weight(word: str) -> float:
        """A word counts in full once a tenth of the posts have it."""
        return min(1, 10 * posts_with[word] / len(context.texts))

    def score(sense: Sense) -> float:
        sense_type, own = _profile(sense)
        shared = sum(weight(word) / senses_with[word] for word in own & posts_with.keys())
        typical = sum(map(weight, _type_words().get(sense_type, set()) & posts_with.keys()))
        # A name means its main sense until something speaks against it; a homograph, by definition, does not.
        prior = -0.3 if sense.qualified else -1 if context.new_sense else 1
        wording = 2.5 * math.tanh(shared / 3) + (0 if context.new_sense else 1.5 * math.tanh(typical / 3))
        return prior + wording + _type_fit(sense_type, context.types) + _time_fit(sense, context)

    return max(((score(sense), sense) for sense in senses), key=lambda pair: pair[0], default=(-math.inf, None))
