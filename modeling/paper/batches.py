"""Bags as rows of ids, and batches of them as tensors."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from modeling.data import Bag, Post
from modeling.paper.vocabulary import Vocabulary

ENTITIES_PER_POST = 5


class EncodedBag(NamedTuple):
    posts: list[list[int]]
    characters: list[int]
    name_words: list[int]
    features: list[int]
    entities: list[int]


class Batch(NamedTuple):
    """Ids padded with 0. `words` has a row for each post that `present` marks in the bags' N places."""

    words: Tensor
    present: Tensor
    characters: Tensor
    name_words: Tensor
    features: Tensor
    entities: Tensor


def encode(vocabulary: Vocabulary, bag: Bag, posts: Sequence[Post], bag_size: int) -> EncodedBag:
    entities = dict.fromkeys(chain.from_iterable(vocabulary.entity_ids(post.text, bag.names) for post in posts))
    return EncodedBag(
        # An entity without posts is typed from its name and one unknown word.
        [vocabulary.word_ids(post.text, bag.names) for post in posts] or [vocabulary.word_ids("")],
        vocabulary.character_ids(bag.name),
        vocabulary.word_ids(bag.name),
        sorted({feature for post in posts for feature in vocabulary.feature_ids(post)}),
        list(entities)[: ENTITIES_PER_POST * bag_size],
    )


def padded(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    lengths = np.array([len(row) for row in rows])
    ids = np.zeros((len(rows), max(1, lengths.max())), dtype=np.int64)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(ids).to(device)


def collate(bags: Sequence[EncodedBag], device: torch.device) -> Batch:
    posts, *others = zip(*bags, strict=True)
    present = padded([[1] * len(bag) for bag in posts], device) > 0
    return Batch(padded(list(chain.from_iterable(posts)), device), present, *(padded(rows, device) for rows in others))
