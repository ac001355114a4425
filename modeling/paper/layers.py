"""The layers that the paper's networks share."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence

from modeling.paper.vocabulary import Vocabulary

ATTENTION_SIZE = 32  # not in the paper
_GROUP = 64


class Dropout(nn.Module):
    """Dropout of one half that draws on its own generator, where torch's draws on the global one."""

    def __init__(self) -> None:
        super().__init__()
        self.random = np.random.default_rng(0)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        keep = self.random.integers(0, 2, values.shape, dtype=bool).view(np.uint8)
        return values * torch.from_numpy(keep * np.uint8(2)).to(values)


class WordEmbedding(nn.Module):
    """Rows for the words of the training data, which are tuned, then fixed rows for other common words."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        tuned, total, size = vocabulary.tuned_words, len(vocabulary.words), vocabulary.word_size
        self.tuned = nn.Parameter(torch.empty(tuned, size))
        self.fixed = nn.Buffer(torch.empty(total - tuned, size, dtype=torch.float16))

    @staticmethod
    def weights(vocabulary: Vocabulary, matrix: Tensor) -> dict[str, Tensor]:
        """The state of a network's `embedding` that starts from `matrix`."""
        return {
            "embedding.tuned": matrix[: vocabulary.tuned_words],
            "embedding.fixed": matrix[vocabulary.tuned_words :],
        }

    def forward(self, words: Tensor) -> Tensor:
        untuned = words >= len(self.tuned)
        vectors = functional.embedding(words.masked_fill(untuned, 0), self.tuned, padding_idx=0)
        if untuned.any():
            vectors[untuned] = self.fixed[words[untuned] - len(self.tuned)].to(vectors)
        return vectors


class SelfAttention(nn.Module):
    """Equations 1 to 3, which 4 to 6 and 7 to 9 repeat. Padding neither gives nor gets attention."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.project = nn.Linear(size, ATTENTION_SIZE)
        self.score = nn.Linear(ATTENTION_SIZE, 1)

    def forward(self, states: Tensor, present: Tensor) -> Tensor:
        projected = self.project(states)
        scores = self.score(torch.tanh(projected[:, :, None] + projected[:, None])).squeeze(-1).sigmoid()
        weights = scores.masked_fill(~present[:, None], -1e4).softmax(-1) * present[:, :, None]
        return weights @ states


class BiGru(nn.Module):
    """A bidirectional GRU with `size` outputs, half from each direction, that skips padding."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, size // 2, bidirectional=True)
        self.dropout = Dropout()

    def forward(self, ids: Tensor, embedding: nn.Module) -> tuple[Tensor, Tensor]:
        """The state at each id that is not padding, row by row, and each row's two final states."""
        present = ids > 0
        positions = present.flatten().cumsum(0).view_as(ids) - 1
        order = pack_padded_sequence(positions, present.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        states, final = self.gru(order._replace(data=self.dropout(embedding(ids[present][order.data]))))
        return states.data.index_select(0, order.data.argsort()), torch.cat(tuple(final), 1)


def length_groups(ids: Tensor) -> Iterator[tuple[Tensor, int]]:
    """Groups of rows of similar length, each with its longest length, so that little work goes into padding."""
    lengths, rows = (ids > 0).sum(1).sort(stable=True)
    for group, group_lengths in zip(rows.split(_GROUP), lengths.split(_GROUP), strict=True):
        yield group, int(group_lengths[-1])


def mean_vector(ids: Tensor, embedding: nn.Module) -> Tensor:
    present = (ids > 0)[..., None]
    return (embedding(ids) * present).sum(1) / present.sum(1)


def initialise(network: nn.Module, seed: int) -> None:
    """Start from the defaults of Keras, in which the paper's models were written."""
    generator = torch.Generator().manual_seed(seed)
    random = np.random.default_rng(seed)
    for module in network.modules():
        if isinstance(module, Dropout):
            module.random = random
        for name, parameter in module.named_parameters(recurse=False):
            if name.startswith("bias"):
                nn.init.zeros_(parameter)
            elif name.startswith("weight_hh"):
                nn.init.orthogonal_(parameter, generator=generator)
            elif isinstance(module, nn.Embedding):
                nn.init.uniform_(parameter, -0.05, 0.05, generator=generator)
            else:
                nn.init.xavier_uniform_(parameter, generator=generator)
