"""What the typing model reads of a bag: its name, its best posts, and their authors and links."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from modeling.data import Bag
from modeling.duplicates import group_duplicates
from modeling.emergence.wording import read_usage
from modeling.encoders import sentence_encoder
from modeling.selector.words import MASK, masked_text, masked_words
from modeling.text import fold
from modeling.typer.cloze import Answer, cloze_model

TOP_POSTS = 12
# How much say each block of `Evidence.features` has in the trained head.
BLOCK_SHARES = (3, 1, 1, 1, 1, 1, 1, 1, 1)
_BUCKETS = 2048
_CHUNK = 64
_MAX_CHARACTERS = 600
_LINK = re.compile(r"https?://\S+")
_QUERY = re.compile(r"^\w+://|[?#].*")
_LINK_WORD = re.compile(r"[a-z]{2,}")


@dataclass(frozen=True)
class Evidence:
    name: str  # folded
    posts: list[int]  # indexes in the bag, best first
    weights: Tensor  # each post's share in the pooled signals
    texts: list[str]  # folded, with the name masked
    links: list[str]  # per post, the words of its links
    vectors: Tensor
    answer: Answer
    features: list[Tensor]  # blocks of input to the trained head


def gather_evidence(
    bags: Sequence[Bag], scores: Sequence[Sequence[float]], language: str, top_posts: int = TOP_POSTS
) -> Iterator[Evidence]:
    for start in range(0, len(bags), _CHUNK):
        chunk, rows = bags[start : start + _CHUNK], scores[start : start + _CHUNK]
        chosen = [_best_posts(bag, row)[:top_posts] for bag, row in zip(chunk, rows, strict=True)]
        texts = [(bag, [bag.posts[index].text for index in best]) for bag, best in zip(chunk, chosen, strict=True)]
        # The detector encodes the same masked texts, so one of the two finds them cached.
        masked = [read_usage(text, bag.names).masked for bag, posts in texts for text in posts]
        vectors = sentence_encoder().encode(masked).split([len(best) for best in chosen])
        answers = cloze_model(language).ask(
            [(bag.name, [_LINK.sub("", text[:_MAX_CHARACTERS]) for text in posts]) for bag, posts in texts]
        )
        # Copied, because the rounding of a product can depend on where in memory its rows start.
        yield from map(_evidence, chunk, rows, chosen, map(torch.clone, vectors), answers)


def _best_posts(bag: Bag, scores: Sequence[float]) -> list[int]:
    """The distinct posts, best first."""
    ranked = sorted(range(len(bag.posts)), key=lambda index: (scores[index], index), reverse=True)
    return [
        ranked[group[0]] for group in group_duplicates([bag.posts[index].text[:_MAX_CHARACTERS] for index in ranked])
    ]


def _evidence(bag: Bag, scores: Sequence[float], chosen: list[int], vectors: Tensor, answer: Answer) -> Evidence:
    posts = [bag.posts[index] for index in chosen]
    weights = torch.tensor([scores[index] + 0.05 for index in chosen])
    weights /= weights.sum()
    links = [" ".join(word for url in post.urls for word in _link_words(url)) for post in posts]
    words = [word for post in posts for word in set(masked_words(post.text, bag.names))]
    features = [
        answer.blanks.mean(0),
        *answer.states,
        weights @ vectors,
        _hashed(words),
        _hashed(word for word in words if MASK in word and word != MASK),
        _hashed([*(f"@{post.author}" for post in posts if post.author), *" ".join(links).split()]),
        _hashed(_letter_groups(bag.name)),
    ]
    texts = [masked_text(post.text, bag.names) for post in posts]
    return Evidence(fold(bag.name), chosen, weights, texts, links, vectors, answer, features)


def _link_words(url: str) -> list[str]:
    return _LINK_WORD.findall(_QUERY.sub("", url[:_MAX_CHARACTERS].lower()))


def _letter_groups(name: str) -> list[str]:
    marked = f"^{fold(name)}$"
    return [marked[start : start + size] for size in (2, 3) for start in range(len(marked) - size + 1)]


def _hashed(items: Iterable[str]) -> Tensor:
    counts = Counter(zlib.crc32(item.encode(errors="replace")) % _BUCKETS for item in items)
    vector = torch.zeros(_BUCKETS)
    vector[list(counts)] = torch.tensor(list(counts.values()), dtype=torch.float32).sqrt()
    return vector
