"""The modular typing model of section 4.1, with the sizes of Table 7."""

from collections.abc import Collection, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.paper.batches import ENTITIES_PER_POST, Batch, EncodedBag, collate
from modeling.paper.layers import BiGru, Dropout, SelfAttention, WordEmbedding, length_groups, mean_vector
from modeling.paper.tokens import MAX_WORDS
from modeling.paper.vocabulary import Vocabulary

NETWORKS = ("context", "entity", "meta")
WORD_GRU_SIZE = 256
CHARACTER_SIZE = 16
CHARACTER_GRU_SIZE = 64
FEATURE_SIZE = 256


def _concatenate(states: Tensor, places: int) -> Tensor:
    """Each row's states end to end, with zeros for the places that it leaves empty."""
    flat = states.flatten(1)
    empty = places * states.shape[2] - flat.shape[1]
    return functional.pad(flat, (0, empty)) if empty else flat


class ContextNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, bag_size: int) -> None:
        super().__init__()
        self.bag_size = bag_size
        self.size = bag_size * MAX_WORDS * WORD_GRU_SIZE
        self.gru = BiGru(vocabulary.word_size, WORD_GRU_SIZE)
        self.word_attention = SelfAttention(WORD_GRU_SIZE)
        self.post_attention = SelfAttention(MAX_WORDS * WORD_GRU_SIZE)
        self.dropout = Dropout()

    def forward(self, batch: Batch, embedding: WordEmbedding) -> Tensor:
        present = batch.words > 0
        states = self.dropout(self.gru(batch.words, embedding)[0])
        positions = present.flatten().cumsum(0).view_as(present) - 1
        groups = list(length_groups(batch.words))
        posts = [
            self.word_attention(functional.embedding(positions[rows, :length], states), present[rows, :length])
            for rows, length in groups
        ]
        sentences = torch.cat([_concatenate(group, MAX_WORDS) for group in posts])
        places = batch.present.flatten().nonzero()[:, 0][torch.cat([rows for rows, _ in groups])]
        bags = sentences.new_zeros(batch.present.numel(), sentences.shape[1]).index_copy_(0, places, sentences)
        return _concatenate(self.post_attention(bags.unflatten(0, batch.present.shape), batch.present), self.bag_size)


class EntityNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.size = CHARACTER_GRU_SIZE + vocabulary.word_size
        self.characters = nn.Embedding(len(vocabulary.characters), CHARACTER_SIZE)
        self.gru = BiGru(CHARACTER_SIZE, CHARACTER_GRU_SIZE)
        self.dropout = Dropout()

    def forward(self, batch: Batch, embedding: WordEmbedding) -> Tensor:
        spelling = self.gru(batch.characters, self.characters)[1]
        return self.dropout(torch.cat([spelling, mean_vector(batch.name_words, embedding)], 1))


class MetaNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, bag_size: int) -> None:
        super().__init__()
        self.places = ENTITIES_PER_POST * bag_size
        self.size = self.places * vocabulary.entity_size + FEATURE_SIZE
        # Summing the rows of the features that occur is W_z z, without the zeros of z.
        self.features = nn.EmbeddingBag(len(vocabulary.features), FEATURE_SIZE, mode="sum", padding_idx=0)
        self.bias = nn.Parameter(torch.empty(FEATURE_SIZE))
        self.entities = nn.Buffer(torch.empty(len(vocabulary.entities), vocabulary.entity_size))
        self.attention = SelfAttention(vocabulary.entity_size)
        self.dropout = Dropout()

    def forward(self, batch: Batch, embedding: WordEmbedding) -> Tensor:
        entities = _concatenate(self.attention(self.entities[batch.entities], batch.entities > 0), self.places)
        return self.dropout(torch.cat([entities, self.features(batch.features) + self.bias], 1))


class ModularNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, classes: int, bag_size: int, networks: Collection[str]) -> None:
        super().__init__()
        self.embedding = WordEmbedding(vocabulary)
        parts: dict[str, ContextNetwork | EntityNetwork | MetaNetwork] = {
            "context": ContextNetwork(vocabulary, bag_size),
            "entity": EntityNetwork(vocabulary),
            "meta": MetaNetwork(vocabulary, bag_size),
        }
        chosen = {name: part for name, part in parts.items() if name in networks}
        self.parts = nn.ModuleDict(chosen)
        # W_o in one block for each network, which saves copying their long outputs into one.
        self.outputs = nn.ModuleList(nn.Linear(part.size, classes, bias=False) for part in chosen.values())
        self.bias = nn.Parameter(torch.empty(classes))

    def forward(self, bags: Sequence[EncodedBag]) -> Tensor:
        batch = collate(bags, self.bias.device)
        blocks = zip(self.parts.values(), self.outputs, strict=True)
        return sum((output(part(batch, self.embedding)) for part, output in blocks), self.bias).log_softmax(1)
