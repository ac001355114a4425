"""The context selector of section 4.2: a bidirectional GRU that tells emerging contexts from prevalent ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from modeling.data import Bag, Example, Progress, no_progress
from modeling.paper.batches import padded
from modeling.paper.contexts import with_all_contexts
from modeling.paper.layers import BiGru, Dropout, WordEmbedding
from modeling.paper.learning import Labelled, log_probabilities, share_of, split_development, train
from modeling.paper.networks import WORD_GRU_SIZE
from modeling.paper.trained import Learned, TrainedModel
from modeling.paper.vocabulary import Vocabulary, learn_words
from modeling.selector.labels import labelled_posts

CLASSES = ["prevalent", "emerging"]


class SelectorNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.embedding = WordEmbedding(vocabulary)
        self.gru = BiGru(vocabulary.word_size, WORD_GRU_SIZE)
        self.dropout = Dropout()
        self.output = nn.Linear(WORD_GRU_SIZE, len(CLASSES))

    def forward(self, posts: Sequence[Sequence[int]]) -> Tensor:
        _, final = self.gru(padded(posts, self.output.weight.device), self.embedding)
        return self.output(self.dropout(final)).float().log_softmax(1)


def _encode(examples: Sequence[Example], vocabulary: Vocabulary) -> Labelled:
    return [
        (vocabulary.word_ids(post.text, example.bag.names), int(emerging))
        for example in examples
        for post, emerging in labelled_posts(example)
    ]


def _has_both_classes(examples: Sequence[Example]) -> bool:
    return len({emerging for example in examples for _, emerging in labelled_posts(example)}) == len(CLASSES)


@dataclass
class GruSelector(TrainedModel):
    def _architecture(self, learned: Learned) -> nn.Module:
        return SelectorNetwork(learned.vocabulary)

    def fit(self, examples: Sequence[Example], *, seed: int = 0, progress: Progress = no_progress) -> None:
        usable = [example for example in examples if labelled_posts(example)]
        if not _has_both_classes(usable):
            raise ValueError("The context selector needs both emerging and prevalent posts to train on.")
        progress(0.0)
        training, development = split_development(usable, seed)
        if not (_has_both_classes(training) and _has_both_classes(development)):
            training = development = usable
        vocabulary, words = learn_words(
            with_all_contexts(training), self.language, self.vectors, seed, share_of(progress, 0, 0.05)
        )
        learned = Learned(vocabulary, CLASSES, seed)
        network = self._new_network(learned, WordEmbedding.weights(vocabulary, words))
        posts = _encode(training, vocabulary)
        balance = 1 / torch.tensor([label for _, label in posts]).bincount()
        random = np.random.default_rng(seed)
        train(network, posts, _encode(development, vocabulary), random, share_of(progress, 0.05, 1), balance)
        self._state = learned, network

    def score(self, bags: Sequence[Bag]) -> list[list[float]]:
        learned, network = self._trained()
        posts = [learned.vocabulary.word_ids(post.text, bag.names) for bag in bags for post in bag.posts]
        scores = iter(log_probabilities(network, posts).exp()[:, 1].tolist() if posts else ())
        return [[next(scores) for _ in bag.posts] for bag in bags]
