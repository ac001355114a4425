"""Section 4.1: the features of a series' last occurrence. A number is numeric; text and truth values are binary."""

import math
from collections.abc import Iterable, Sequence
from datetime import datetime
from urllib.parse import urlsplit

import regex

from modeling.data import Post
from modeling.faerber.series import Series
from modeling.knowledge.words import is_ordinary
from modeling.matching import name_spans
from modeling.text import fold

Features = dict[str, float | str | bool]

_HOUR = 3600
_WORD = regex.compile(r"\p{Han}+|[\p{Katakana}ー]+|\p{Hiragana}+|\w+|\S")
_QUOTES = tuple("'‘\"“「『")
# The first that fits the phrase's last word. They stand in for a tagger's Penn Treebank tags and Japanese scripts.
_TAGS = {
    "CD": regex.compile(r"\d+"),
    "katakana": regex.compile(r"[\p{Katakana}ー]+"),
    "kanji": regex.compile(r"\p{Han}+"),
    "VBG": regex.compile(r"\w{3,}ing"),
    "JJ": regex.compile(r"\w{3,}(?:ian|ese|ish|ic|al|ive|ous)"),
    "NNPS": regex.compile(r"\p{Lu}\w*[^su]s"),
    "NNP": regex.compile(r"\w*\p{Lu}\w*"),
    "NN": regex.compile(r".*"),
}


def slope(events: Iterable[tuple[datetime, float]], end: datetime, steps: int, hours: int = 1) -> float:
    """Of the least-squares line through the totals of the last `steps` periods up to `end`, on a signed log scale."""
    ages = (((end - time).total_seconds() // (hours * _HOUR), amount) for time, amount in events)
    rise = sum(((steps - 1) / 2 - age) * amount for age, amount in ages if 0 <= age < steps)
    value = rise / (steps * (steps**2 - 1) / 12)
    return math.copysign(math.log1p(100 * abs(value)), value)


def _host(post: Post) -> str:
    try:
        return post.author or (urlsplit(post.urls[0]).hostname or "" if post.urls else "")
    except ValueError:
        return ""


def _phrase(name: str, post: Post) -> Features:
    start, end = next(iter(name_spans(post.text, [name])), (0, 0))
    written = post.text[start:end] or name
    words, key = _WORD.findall(written), fold(written)
    before, after = _WORD.findall(post.text[:start])[-1:], _WORD.findall(post.text[end:])[:1]
    return {
        "pos_tag": next(tag for tag, pattern in _TAGS.items() if pattern.fullmatch(words[-1])),
        "suffix": key[-3:],
        "prefix": key[:2],
        "characters": len(key),
        "words": len(words),
        "capitals": sum(map(str.isupper, written)) / len(written),
        "all_capitals": written.isupper(),
        "has_digit": any(map(str.isdigit, key)),
        "has_punctuation": not key.replace(" ", "").isalnum(),
        "ordinary_words": is_ordinary(key, "en" if key.isascii() else "ja"),
        "quoted": post.text[:start].endswith(_QUOTES),
        "word_before": fold("".join(before)),
        "word_after": fold("".join(after)),
        "position": start / len(post.text),
    }


def _source(post: Post) -> Features:
    return {
        "host": _host(post),
        "top_level_domain": _host(post).rpartition(".")[2] if "." in _host(post) else "",
        "has_link": bool(post.urls),
        "post_length": math.log1p(len(post.text)),
        "weekday": str(post.time.weekday()),
        "time_of_day": str(post.time.hour // 6),
    }


def _corpus(posts: Sequence[Post]) -> Features:
    end = posts[-1].time
    every = [(post.time, 1.0) for post in posts]
    distinct = {fold(post.text): (post.time, 1.0) for post in reversed(posts)}.values()
    hosts = {_host(post): (post.time, 1.0) for post in reversed(posts)}.values()
    return {
        "occurrence_slope_24h": slope(every, end, 24),
        "distinct_post_slope_24h": slope(distinct, end, 24),
        "new_host_slope_24h": slope(hosts, end, 24),
        "occurrence_slope_7d": slope(every, end, 7, 24),
        "share_in_24h": sum((end - post.time).total_seconds() < 24 * _HOUR for post in posts) / len(posts),
        "hosts": len(hosts) / len(posts),
        "hours_since_first": math.log1p((end - posts[0].time).total_seconds() / _HOUR),
    }


def _global(series: Series, end: datetime) -> Features:
    recent = sum(views for time, views in series.views.items() if 0 <= (end - time).total_seconds() < 24 * _HOUR)
    return {
        "page_view_slope_24h": slope(series.views.items(), end, 24),
        "page_views_24h": math.log1p(recent),
        "other_languages": len(series.languages),
        **{f"title_in_{language}": True for language in series.languages},
    }


def features(series: Series, length: int) -> Features:
    """Nothing in them is later than the series' occurrence number `length`."""
    posts = series.posts[:length]
    return _phrase(series.name, posts[-1]) | _source(posts[-1]) | _corpus(posts) | _global(series, posts[-1].time)
