"""Which of an entity's posts a model trains on (sections 3.3.1 and 5.1)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modeling.data import Bag, Example, Post

CONTEXTS = 50


def emerging_contexts(example: Example) -> list[Post]:
    """The last 50 posts up to the cut-off, except those that people marked as no emerging context."""
    return [post for index, post in enumerate(example.bag.posts) if example.marks.get(index, True)][-CONTEXTS:]


def prevalent_contexts(example: Example) -> list[Post]:
    return list(example.prevalent[:CONTEXTS])


def random_contexts(example: Example, random: np.random.Generator) -> list[Post]:
    """Up to 100 posts of either kind, in random order."""
    posts = (*example.bag.posts, *example.prevalent)
    return [posts[index] for index in random.permutation(len(posts))[: 2 * CONTEXTS]]


def with_all_contexts(examples: Sequence[Example]) -> list[Bag]:
    return [replace(example.bag, posts=(*example.bag.posts, *example.prevalent)) for example in examples]
