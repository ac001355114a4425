"""What each post of a homograph's timeline shows about being in the new sense, and about being the first that is."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize

from modeling.data import Homograph
from modeling.emergence.shortlist import keyword_scores, promising, spread
from modeling.emergence.topics import new_topic_odds
from modeling.emergence.wording import EXPLAINING, INTRODUCING, Usage, keywords, read_usage
from modeling.encoders import sentence_encoder
from modeling.text import fold

POSTS_READ = 600

# Log-odds that a post is in the new sense, per unit of each signal, before any training. First, from the post alone.
_OWN_WEIGHTS = {
    "like_description": 0.5,
    "like_type": 0.5,
    "description_words": 2.0,
    "type_words": 1.0,
    "new_topic": 1.0,
    "introducing": 1.0,
    "explaining": 0.5,
    "quoted": 1.0,
    "capitalised": 0.5,
    "lower_case": -3.0,
}
# Then from the rest of the timeline. The "sense" is the posts that score best on the signals above.
COLD_WEIGHTS = _OWN_WEIGHTS | {
    "bias": -5.0,
    "like_sense": 0.5,
    "beats_earlier": 1.0,
    "sense_words": 2.0,
    "sense_neighbour": 2.0,
    "like_earlier": -0.5,
    "old_neighbour": -1.0,
    "burst": 0.5,
    "opens_timeline": -2.0,
}
_SENSE_POSTS = 24
_COSINE_UNIT = 0.1
_UNRELATED = 0.3
_COPY = 0.97

Terms = Sequence[Mapping[str, float]]


class Timeline(NamedTuple):
    """The posts that were read, oldest first."""

    indexes: list[int]  # in `Homograph.posts`
    days: list[date]
    day_indexes: Tensor  # per post, its index in `days`
    signals: Tensor  # per post, in the order of `COLD_WEIGHTS`


class _Posts:
    """Some posts of a homograph, with the signals that each gives by itself."""

    def __init__(self, homograph: Homograph, indexes: Sequence[int], language: str, old: int = 0) -> None:
        """The first `old` posts of the homograph are known not to be in the new sense."""
        names = (homograph.name, *homograph.aliases)
        self.usages = usages = [read_usage(homograph.posts[index].text, names) for index in indexes]
        self.vectors = sentence_encoder().encode([usage.masked for usage in usages])
        self.stems = [keywords(usage.folded, language) for usage in usages]
        label, kind = _type_texts(homograph, language)
        self.signals = {
            "like_description": _likeness(self.vectors, homograph.description or label),
            "like_type": _likeness(self.vectors, kind),
            "description_words": _overlap(self.stems, keywords(fold(homograph.description), language)),
            "type_words": _overlap(self.stems, keywords(fold(kind), language)),
            "new_topic": new_topic_odds(self.vectors).sigmoid(),
            "introducing": torch.tensor([bool(INTRODUCING.search(usage.folded)) for usage in usages]),
            "explaining": torch.tensor([bool(EXPLAINING.search(usage.folded)) for usage in usages]),
            "quoted": torch.tensor([usage.quoted for usage in usages]),
            "capitalised": torch.tensor([usage.capitalised for usage in usages]),
            "lower_case": torch.tensor([usage.lower_case and not homograph.name.islower() for usage in usages]),
        }
        self.differs = self.vectors @ self.vectors.T < _COPY
        guess = torch.stack([weight * self.signals[key] for key, weight in _OWN_WEIGHTS.items()]).sum(0)
        guess[torch.tensor(indexes) < old] = -math.inf
        best = guess >= guess.topk(min(_SENSE_POSTS, len(guess))).values[-1]
        # How well each post stands for the new sense. Copies of a post share one weight.
        self.sense = normalize(best * (guess / 2).softmax(0) / (~self.differs).sum(1), p=1, dim=0)


def read_timeline(homograph: Homograph, language: str, first_day: date = date.min) -> Timeline:
    """The signals of at most `POSTS_READ` posts of a homograph that has posts from `first_day` on.

    Given a first day, every post is compared with the posts before that day, not with those before its own.
    """
    old = posts_before(homograph, first_day)
    given = first_day > date.min
    indexes = _around(old, len(homograph.posts)) if given else _choose_posts(homograph, language)
    posts = _Posts(homograph, indexes, language, old)
    all_days = [post.time.date().toordinal() for post in homograph.posts]
    ordinals = torch.tensor([all_days[index] for index in indexes])
    all_days.sort()
    earlier = ordinals[None] < (ordinals.clamp(max=first_day.toordinal()) if given else ordinals)[:, None]
    # No post vouches for itself: row i is the sense without post i and its copies.
    sense = normalize(posts.sense * posts.differs, p=1)
    like_sense = _above_old_senses((normalize(sense @ posts.vectors) * posts.vectors).sum(1))
    likeness = (like_sense + posts.signals["like_description"]) / 2
    nearest_earlier = (posts.vectors @ posts.vectors.T * earlier).amax(1)
    neighbours = _incidence([_neighbours(usage, language) for usage in posts.usages])
    signals = posts.signals | {
        "bias": torch.ones(len(indexes)),
        "like_sense": like_sense,
        "beats_earlier": (likeness - (likeness * earlier).amax(1).clamp(min=1)).clamp(-2, 2),
        "sense_words": _shared_with_sense(_incidence(posts.stems), sense, earlier),
        "sense_neighbour": _shared_with_sense(neighbours, sense, earlier),
        "like_earlier": (nearest_earlier - _UNRELATED).clamp(min=0) / _COSINE_UNIT,
        "old_neighbour": (neighbours * (earlier.float() @ neighbours)).any(1),
        "burst": torch.tensor([_burst(all_days, day) for day in ordinals.tolist()]),
        "opens_timeline": 1 / (1 + earlier.sum(1)),
    }
    days, day_indexes = ordinals.unique(return_inverse=True)
    matrix = torch.stack([signals[key].double() for key in COLD_WEIGHTS], dim=1)
    return Timeline(indexes, [date.fromordinal(day) for day in days.tolist()], day_indexes, matrix)


def posts_before(homograph: Homograph, day: date) -> int:
    return bisect_left(homograph.posts, day, key=lambda post: post.time.date())


def _around(first: int, size: int) -> list[int]:
    """A sample of the posts before the index `first`, and as many as fit from there on."""
    before = sorted(spread(first, POSTS_READ // 4)) if first else []
    return [*before, *range(first, size)][:POSTS_READ]


def _choose_posts(homograph: Homograph, language: str) -> list[int]:
    """All posts of a short timeline. In a long one, search for the given words, then for those of the best hits."""
    if len(homograph.posts) <= POSTS_READ:
        return list(range(len(homograph.posts)))
    folded = [fold(post.text) for post in homograph.posts]
    third = POSTS_READ // 3
    given = keywords(fold(f"{homograph.description} {_type_texts(homograph, language)[1]}"), language)
    scores = [
        score + bool(INTRODUCING.search(text)) / 2
        for score, text in zip(keyword_scores(folded, given), folded, strict=True)
    ]
    chosen = spread(len(folded), third) | promising(scores, third)
    posts = _Posts(homograph, sorted(chosen), language)
    learned: dict[str, float] = defaultdict(float)
    for stems, share in zip(posts.stems, posts.sense.tolist(), strict=True):
        for stem, weight in stems.items():
            learned[stem] += weight * (share - 1 / len(chosen))
    telling = {stem: weight for stem, weight in learned.items() if weight > 0 and (len(stem) > 2 or not stem.isascii())}
    return sorted(chosen | promising(keyword_scores(folded, telling), third))


def _type_texts(homograph: Homograph, language: str) -> tuple[str, str]:
    """A stand-in for a missing description, and the type's own label and description."""
    kind = homograph.type
    if kind is None:
        return "", ""
    english = kind.label_en or kind.name
    return f"X, a new {english}", f"{(language == 'ja' and kind.label_ja) or english}. {kind.description}"


def _above_old_senses(cosines: Tensor) -> Tensor:
    # The older senses fill the start of a timeline.
    return (cosines - cosines[: max(5, len(cosines) // 5)].median()) / _COSINE_UNIT


def _likeness(vectors: Tensor, text: str) -> Tensor:
    return _above_old_senses(vectors @ sentence_encoder().encode([text])[0]) if text else torch.zeros(len(vectors))


def _overlap(stems: Terms, wanted: Mapping[str, float]) -> Tensor:
    return torch.tensor([math.log1p(sum(wanted.get(stem, 0) for stem in post)) for post in stems])


def _neighbours(usage: Usage, language: str) -> dict[str, float]:
    sides = (("<", usage.before), (">", usage.after))
    return {side + stem: 1.0 for side, word in sides for stem in keywords(fold(word), language)}


def _incidence(terms: Terms) -> Tensor:
    """Posts by terms, for the terms that two posts share."""
    counts = Counter(term for post in terms for term in post)
    columns = {term: column for column, term in enumerate(term for term in counts if counts[term] > 1)}
    matrix = torch.zeros(len(terms), len(columns))
    for row, post in enumerate(terms):
        shared = [term for term in post if term in columns]
        matrix[row, [columns[term] for term in shared]] = torch.tensor([post[term] for term in shared])
    return matrix


def _shared_with_sense(terms: Tensor, sense: Tensor, earlier: Tensor) -> Tensor:
    """The weight of each post's terms that are more frequent in the new sense than before the post."""
    present = (terms > 0).float()
    before = earlier.float() @ present / (1 + earlier.sum(1, keepdim=True))
    return (terms * (sense @ present - before).clamp(min=0)).sum(1).sqrt()


def _burst(all_days: Sequence[int], day: int) -> float:
    """The log ratio of the posts in three days from `day` to the number that the earlier rate predicts."""
    before = bisect_left(all_days, day)
    soon = bisect_right(all_days, day + 2) - before
    return math.log((1 + soon) / (2 + 3 * before / (7 + day - all_days[0])))
