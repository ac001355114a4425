"""How a post writes a name, and the words around it, in English and Japanese."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import regex
from wordfreq import get_frequency_dict

from modeling.matching import name_spans
from modeling.text import fold

LANGUAGES = ("en", "ja")
_MAX_CHARACTERS = 600
_MASK = "X"
_NOISE = regex.compile(r"^(?:RT @\w+:? ?)+|https?://\S+")
# Japanese has no spaces, but its content words are runs of one script. Hiragana is mostly grammar.
_WORD = regex.compile(r"[\p{Katakana}ー]{2,}|\p{Han}+|[\p{Latin}\p{Greek}\p{Cyrillic}0-9]+")
_HAN = regex.compile(r"\p{Han}{3,}")
_WORD_BEFORE = regex.compile(r"([\p{Latin}0-9]+)(?:['’]s?)?[ -]?['‘\"“]?$")
_WORD_AFTER = regex.compile(r"[ -]?([\p{Latin}0-9]+)")
_LONG_WORD = regex.compile(r"\b\p{Latin}{4,}")
_OPENING = tuple("'‘\"“「『")
_CLOSING = tuple("'’\"”」』")
_STEM = 6

# One pattern serves both languages, since Japanese posts mix in English.
INTRODUCING = regex.compile(
    r"\b(?:new|announc\w+|launch\w*|unveil\w*|introduc\w+|reveal\w*|debut\w*|teas\w+|trailer|upcoming|coming|"
    r"leak\w*|rumou?r\w*|preview|prototype|first look|first ever|hands-on|pre-?order\w*|release\w*|inaugural|"
    r"startup|newcomer|called|named|dubbed|meet|opens|official)\b"
    r"|新(?!聞)|発表|発売|公開|登場|リリース|開始|誕生|開業|設立|デビュー|予告|決定|オープン|ローンチ|速報"
)
EXPLAINING = regex.compile(
    r"\b(?:(?:who|what)(?: is| was|'s)(?: this| an?)? x|x is an?|x, an?|(?:called|named|dubbed) .?x|x, \d\d|"
    r"what we know|never heard of)\b|x[」』]?(?:とは|って何|という|なる)"
)
REMEMBERING = regex.compile(
    r"\b(?:dies|dead at|died|obituary|tributes?|legend\w*|icon\w*|veteran|former|ex|star|anniversary|again|"
    r"returns?|retire\w*|years|classic|remember\w*|still|shut\w* down)\b"
    r"|死去|訃報|周年|引退|復活|再び|往年|懐かし|終了|年ぶり"
)


def check_language(language: str) -> str:
    if language not in LANGUAGES:
        raise ValueError(f"Unknown language {language!r}. Choose one of: {', '.join(LANGUAGES)}.")
    return language


def words(folded: str) -> list[str]:
    """The content words of a folded text. A long run of kanji is a compound, and gives its overlapping pairs."""
    found = []
    for word in _WORD.findall(folded):
        found += [word[start : start + 2] for start in range(len(word) - 1)] if _HAN.match(word) else [word]
    return found


def commonness(word: str, language: str) -> float:
    """The Zipf frequency of a folded word in text up to 2021: 0 if unseen, 3 at one in a million, 7 for "the"."""
    frequency = get_frequency_dict("en" if word.isascii() else language).get(word)
    return math.log10(frequency) + 9 if frequency else 0.0


def keywords(folded: str, language: str) -> dict[str, float]:
    """The stems of a folded text, each weighted from 0 (grammar) to 1 (a rare word)."""
    weights = ((word, min(1.0, (6 - commonness(word, language)) / 2.5)) for word in words(folded) if len(word) > 1)
    return {word.removesuffix("s")[:_STEM]: weight for word, weight in weights if weight > 0}


@dataclass(frozen=True)
class Usage:
    """One post's use of a name."""

    masked: str  # the post without links, and with X for the name
    folded: str  # the same, folded
    quoted: bool = False
    lower_case: bool = False
    capitalised: bool = False  # by choice: not at the start, and not in a Title Case headline
    before: str = ""  # the Latin-script words that touch the name, as written
    after: str = ""


def read_usage(text: str, names: Sequence[str]) -> Usage:
    text = _NOISE.sub("", text).strip()[:_MAX_CHARACTERS]
    spans = name_spans(text, names)
    if not spans:
        return Usage(text, fold(text))
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    masked = _MASK.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    start, end = spans[0]
    head, written, tail = text[:start], text[start:end], text[end:]
    others = _LONG_WORD.findall(masked)
    title_case = sum(word[0].isupper() for word in others) > 0.8 * len(others)
    before, after = _WORD_BEFORE.search(head[-40:]), _WORD_AFTER.match(tail)
    return Usage(
        masked,
        fold(masked),
        quoted=head.endswith(_OPENING) and tail.lstrip(",.").startswith(_CLOSING),
        lower_case=written.isascii() and written.islower(),
        capitalised=written != written.lower() and start > 0 and not title_case,
        before=before[1] if before else "",
        after=after[1] if after else "",
    )
