"""Typing from bags of N posts: the training and testing of section 4.3."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from modeling.data import Bag, EntityType, Example, Post, Progress, Typing, no_progress
from modeling.paper.batches import encode
from modeling.paper.contexts import emerging_contexts, prevalent_contexts, random_contexts, with_all_contexts
from modeling.paper.layers import WordEmbedding
from modeling.paper.learning import Labelled, log_probabilities, share_of, split_development, train
from modeling.paper.networks import NETWORKS, ModularNetwork
from modeling.paper.trained import Learned, TrainedModel
from modeling.paper.vocabulary import Vocabulary, learn_entities, learn_surfaces, learn_words

SMOOTHING = 0.01


def typed_examples(examples: Sequence[Example], types: Sequence[EntityType]) -> list[Example]:
    names = {entity_type.name for entity_type in types}
    typed = [example for example in examples if example.type in names]
    if not typed:
        raise ValueError("The typing model needs entities with a known type to train on.")
    return typed


def rank_types(logits: Mapping[str, float], types: Sequence[EntityType]) -> tuple[tuple[str, float], ...]:
    """A softmax over the given types that have a logit. All given types share a little smoothing mass."""
    names = list(dict.fromkeys(entity_type.name for entity_type in types))
    # Finite, so that the types are equally likely if the model knows none of them.
    shares = torch.tensor([logits.get(name, -1e30) for name in names], dtype=torch.float64).softmax(0)
    probabilities = [(1 - SMOOTHING) * share + SMOOTHING / len(names) for share in shares.tolist()]
    return tuple(sorted(zip(names, probabilities, strict=True), key=lambda pair: -pair[1]))


@dataclass
class BagTyper(TrainedModel):
    """Pretrains on prevalent contexts, fine-tunes on emerging ones, and reads the N posts with the best scores.

    With `random_posts`, it trains once on random contexts and reads N random posts.
    """

    bag_size: int = 10
    random_posts: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bag_size < 1:
            raise ValueError("A bag must hold at least one post.")

    def _learn_inputs(self, bags: Sequence[Bag], seed: int, progress: Progress) -> tuple[Vocabulary, dict[str, Tensor]]:
        """The vocabulary, and the weights that start from pretrained vectors."""
        vocabulary, words = learn_words(bags, self.language, self.vectors, seed, progress)
        learn_surfaces(vocabulary, bags)
        return vocabulary, WordEmbedding.weights(vocabulary, words)

    def _bags(
        self, examples: Sequence[Example], learned: Learned, contexts: Callable[[Example], list[Post]]
    ) -> Labelled:
        labels = {name: index for index, name in enumerate(learned.classes)}
        return [
            (encode(learned.vocabulary, example.bag, posts[start : start + self.bag_size], self.bag_size), label)
            for example in examples
            for posts, label in [(contexts(example), labels[str(example.type)])]
            for start in range(0, len(posts), self.bag_size)
        ]

    def fit(
        self,
        examples: Sequence[Example],
        scores: Sequence[Sequence[float]],
        types: Sequence[EntityType],
        *,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> None:
        """As in the paper, the selector's `scores` play no part in training."""
        typed = typed_examples([example for example in examples if emerging_contexts(example)], types)
        progress(0.0)
        training, development = split_development(typed, seed)
        vocabulary, pretrained = self._learn_inputs(with_all_contexts(training), seed, share_of(progress, 0, 0.05))
        learned = Learned(vocabulary, sorted({str(example.type) for example in typed}), seed)
        network = self._new_network(learned, pretrained)
        random = np.random.default_rng(seed)
        kinds: list[Callable[[Example], list[Post]]] = [prevalent_contexts, emerging_contexts]
        if self.random_posts:
            kinds = [partial(random_contexts, random=random)]
        stages = [bags for contexts in kinds if (bags := self._bags(training, learned, contexts))]
        # One bag for each development entity, as at test time, so that much-mentioned entities count no more.
        checks = self._bags(development, learned, lambda example: emerging_contexts(example)[-self.bag_size :])
        bounds = np.linspace(0.05, 1, len(stages) + 1).tolist()
        for stage, bags in enumerate(stages):
            train(network, bags, checks, random, share_of(progress, *bounds[stage : stage + 2]))
        self._state = learned, network

    def _choose(self, bag: Bag, scores: Sequence[float], seed: int) -> list[int]:
        if self.random_posts:
            random = np.random.default_rng([seed, zlib.crc32(bag.name.encode())])
            return random.permutation(len(bag.posts))[: self.bag_size].tolist()
        return sorted(range(len(bag.posts)), key=lambda index: -scores[index])[: self.bag_size]

    def predict(
        self, bags: Sequence[Bag], scores: Sequence[Sequence[float]], types: Sequence[EntityType]
    ) -> list[Typing]:
        learned, network = self._trained()
        if not bags:
            return []
        chosen = [self._choose(bag, row, learned.seed) for bag, row in zip(bags, scores, strict=True)]
        inputs = [
            encode(learned.vocabulary, bag, [bag.posts[index] for index in sorted(indexes)], self.bag_size)
            for bag, indexes in zip(bags, chosen, strict=True)
        ]
        return [
            Typing(rank_types(dict(zip(learned.classes, logits, strict=True)), types), tuple(indexes))
            for logits, indexes in zip(log_probabilities(network, inputs).tolist(), chosen, strict=True)
        ]


@dataclass
class ModularTyper(BagTyper):
    """The paper's model: Proposed (fine-tune), or with `random_posts` Proposed (random)."""

    networks: Sequence[str] = NETWORKS
    entity_vectors: Path | None = None  # a wikipedia2vec text file, if the entities are not in `vectors`

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.networks or not set(self.networks) <= set(NETWORKS):
            raise ValueError(f"Choose one or more of the networks {', '.join(NETWORKS)}.")

    def _architecture(self, learned: Learned) -> nn.Module:
        return ModularNetwork(learned.vocabulary, len(learned.classes), self.bag_size, self.networks)

    def _learn_inputs(self, bags: Sequence[Bag], seed: int, progress: Progress) -> tuple[Vocabulary, dict[str, Tensor]]:
        vocabulary, pretrained = super()._learn_inputs(bags, seed, share_of(progress, 0, 0.5))
        if "meta" in self.networks:
            words, file = pretrained["embedding.tuned"], self.entity_vectors or self.vectors
            pretrained["parts.meta.entities"] = learn_entities(
                vocabulary, bags, words, file, share_of(progress, 0.5, 1)
            )
        return vocabulary, pretrained
