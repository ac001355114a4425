"""What a bag shows about whether its name is new: the name's form, its history and the topic of its posts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex
import torch
from torch import Tensor
from torch.nn.functional import normalize

from modeling.data import Bag
from modeling.duplicates import group_duplicates
from modeling.emergence.topics import new_topic_odds
from modeling.emergence.wording import EXPLAINING, INTRODUCING, REMEMBERING, Usage, commonness, read_usage, words
from modeling.encoders import sentence_encoder
from modeling.text import fold

POSTS_READ = 12

# Log-odds per unit of each signal before any training. Most signals run from 0 to 1.
# A zero marks a signal whose direction only labels can tell.
COLD_WEIGHTS = {
    "bias": -0.5,
    # The name
    "common_name": -2.0,
    "unseen_word": 0.5,
    "one_common_word": -1.0,
    "numbered": 1.5,
    "coming_year": 2.0,
    "calendar": -8.0,
    "modifier": -2.0,
    "name_recalls_posts": -2.0,
    "name_recalls_kind": -2.0,
    "name_topic": 1.0,
    "name_length": 0.0,
    "name_pieces": 0.0,
    # How it is written
    "lower_case": -3.0,
    "quoted": 1.0,
    "fragment": -2.0,
    "opens_post": 0.0,
    "possessive": 0.0,
    "after_capital": 0.0,
    "before_capital": 0.0,
    "after_article": 0.0,
    "after_preposition": 0.0,
    # What is said
    "introducing": 2.0,
    "first_introducing": 0.5,
    "explaining": 2.0,
    "remembering": -2.0,
    "new_topic": 2.0,
    "new_topic_posts": 2.0,
    "one_story": 1.0,
    # Its history
    "age": -1.0,
    "old_days": -1.0,
    "volume": 0.0,
    "one_author": -1.0,
}

# A homograph's name is familiar by definition, so these say nothing about its new sense.
_FAMILIARITY = ("common_name", "one_common_word", "name_recalls_posts", "name_recalls_kind", "name_topic")
_FAMILIAR_KINDS = ("a city or region", "a nationality", "a politician", "an institution", "a sports team")
_INVENTED_NAMES = ("X", "Orvelline", "Joss Arkenby", "Tessik", "Ada Quorrel", "Brackwater", "オルベリン", "鳴瀬戸")
_CALENDAR = regex.compile(
    r"\b(?:january|february|march|april|may|june|july|august|september|october|november|december|"
    r"jan|feb|aug|sept?|oct|nov|dec)\.? \d+\b"
    r"|^(?:(?:week|day|round|game|episode|season|q[1-4]) \d+|20\d\d|(?:\d+[年月日])+)$"
)
_NUMBERED = regex.compile(r"\d|\b(?:ii|iii|iv|vi+|xv?i+)$")
_MODIFIER = regex.compile(r"-\p{Ll}+\b|^(?:Ex|Former|Anti|Pro)\b|['’]s\b")


class Evidence(NamedTuple):
    """One row per bag."""

    signals: Tensor  # in the order of `COLD_WEIGHTS`
    names: Tensor  # unit vectors of the sentence encoder
    contexts: Tensor


def gather_evidence(bags: Sequence[Bag], post_scores: Sequence[Sequence[float]], language: str) -> Evidence:
    encode = sentence_encoder().encode
    read = [_usages(bag, scores) for bag, scores in zip(bags, post_scores, strict=True)]
    names = encode([bag.name for bag in bags])
    encoded = encode([usage.masked for usages in read for usage in usages]).split([len(usages) for usages in read])
    kinds = encode(_FAMILIAR_KINDS)
    contexts = normalize(torch.stack([posts.sum(0) for posts in encoded]))
    # What is left of a name's vector without the part that every meaningless name has.
    unknown = normalize(encode(_INVENTED_NAMES).sum(0), dim=0)
    rows = []
    for bag, usages, name, posts, context in zip(bags, read, names, encoded, contexts, strict=True):
        meaning = name - (name @ unknown) * unknown
        pairs = len(posts) * (len(posts) - 1)
        signals = {
            "bias": 1.0,
            **_name_signals(bag, language),
            **_wording_signals(usages),
            **_history_signals(bag),
            # The encoder ties a name to its topic only if it met the name in training. A cosine of 0.5 is high.
            "name_recalls_posts": 2 * float(meaning @ context),
            "name_recalls_kind": 2 * float((kinds @ meaning).max()),
            "name_topic": float(new_topic_odds(name[None])) / 4,
            "new_topic": float(new_topic_odds(context[None])) / 4,
            "new_topic_posts": float(new_topic_odds(posts).sigmoid().sum()) / max(1, len(posts)),
            "one_story": 2 * float(posts.sum(0).square().sum() - len(posts)) / pairs if pairs else 0.5,
        }
        if bag.earlier:
            signals |= dict.fromkeys(_FAMILIARITY, 0.0)
        rows.append([signals[key] for key in COLD_WEIGHTS])
    return Evidence(torch.tensor(rows), names, contexts)


def _usages(bag: Bag, scores: Sequence[float]) -> list[Usage]:
    """The first post and the best of the others, oldest first. Only the order of the scores matters."""
    if len(scores) != len(bag.posts):
        raise ValueError(f"{bag.name} has {len(bag.posts)} posts but {len(scores)} post scores.")
    distinct = [group[0] for group in group_duplicates([post.text for post in bag.posts])]
    best = sorted(distinct[1:], key=lambda index: (scores[index], index))[1 - POSTS_READ :]
    return [read_usage(bag.posts[index].text, bag.names) for index in distinct[:1] + sorted(best)]


def _share(flags: Iterable[object]) -> float:
    values = [bool(flag) for flag in flags]
    return sum(values) / max(1, len(values))


def _name_signals(bag: Bag, language: str) -> dict[str, float]:
    name = bag.name
    years = {str(post.time.year + ahead) for post in bag.posts[-1:] for ahead in (0, 1)}
    folded = fold(name)
    parts = words(folded) or [folded]
    rarest = min((commonness(word, language) for word in parts if not word.isdigit()), default=5.0)
    calendar = bool(_CALENDAR.search(folded))
    return {
        "common_name": rarest / 5,
        "unseen_word": rarest == 0,
        "one_common_word": rarest / 3 if len(parts) == 1 else 0.0,
        "numbered": bool(_NUMBERED.search(folded)) and not calendar,
        "coming_year": not years.isdisjoint(parts) and not calendar,
        "calendar": calendar,
        "modifier": bool(_MODIFIER.search(name)),
        "name_length": min(len(parts), 4) / 4,
        "name_pieces": min(len(sentence_encoder().tokenizer.tokenize(name)) / len(parts), 4) / 4,
    }


def _wording_signals(usages: Sequence[Usage]) -> dict[str, float]:
    # A name that always touches the same capitalised word is part of a longer name.
    neighbours = Counter(word for usage in usages for word in {usage.before, usage.after} if word[:1].isupper())
    return {
        "lower_case": _share(usage.lower_case for usage in usages),
        "quoted": math.sqrt(_share(usage.quoted for usage in usages)),
        "fragment": ((max(neighbours.values(), default=1) - 1) / max(1, len(usages) - 1)) ** 2,
        "opens_post": _share(usage.masked.startswith("X") for usage in usages),
        "possessive": _share("x's" in usage.folded for usage in usages),
        "after_capital": _share(usage.before[:1].isupper() for usage in usages),
        "before_capital": _share(usage.after[:1].isupper() for usage in usages),
        "after_article": _share(usage.before.lower() in ("the", "a", "an") for usage in usages),
        "after_preposition": _share(usage.before.lower() in ("in", "at", "near") for usage in usages),
        "introducing": _share(INTRODUCING.search(usage.folded) for usage in usages),
        "first_introducing": _share(INTRODUCING.search(usage.folded) for usage in usages[:1]),
        "explaining": _share(EXPLAINING.search(usage.folded) for usage in usages),
        "remembering": _share(REMEMBERING.search(usage.folded) for usage in usages),
    }


def _history_signals(bag: Bag) -> dict[str, float]:
    # A homograph's daily counts include its older senses, which say nothing about the new one.
    daily = bag.daily if bag.daily and not bag.earlier else Counter(post.time.date() for post in bag.posts)
    last = bag.cutoff or max(daily, default=None)
    ages = [(last - day).days for day in daily if last and day <= last]
    authors = Counter(post.author for post in bag.posts if post.author)
    return {
        "age": min(1.0, math.log1p(max(ages, default=0)) / math.log(365)),
        "old_days": min(2.0, math.log10(1 + sum(age > 7 for age in ages))),
        "volume": math.log10(1 + len(bag.posts)),
        "one_author": (max(authors.values(), default=1) - 1) / max(1, len(bag.posts) - 1),
    }
