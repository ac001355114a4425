"""The baselines of section 5.1. Proposed (random) is `ModularTyper(random_posts=True)`."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.data import EntityType, Example
from modeling.paper.batches import EncodedBag, collate
from modeling.paper.layers import Dropout, WordEmbedding, mean_vector
from modeling.paper.trained import Learned
from modeling.paper.typer import BagTyper, typed_examples
from modeling.paper.vocabulary import Vocabulary

CHARACTER_SIZE = 10
CHARACTER_WIDTHS, CHARACTER_FILTERS = range(1, 8), 50
NAME_HIDDEN_SIZE = 700
WORD_WIDTHS, WORD_FILTERS = range(1, 5), 300
CONTEXT_HIDDEN_SIZE = 600


class Convolution(nn.Module):
    """Filters of several widths, each reduced to its strongest response."""

    def __init__(self, inputs: int, widths: range, filters: int) -> None:
        super().__init__()
        self.inputs = inputs
        self.size = len(widths) * filters
        # Linear layers over unfolded windows: on a CPU, Conv1d prepares a new kernel for every shape of batch.
        self.filters = nn.ModuleDict({str(width): nn.Linear(width * inputs, filters) for width in widths})
        self.dropout = Dropout()

    def forward(self, ids: Tensor, embedding: nn.Module) -> Tensor:
        present = ids > 0
        widest = max(map(int, self.filters))
        rows = functional.pad(present.flatten().cumsum(0).view_as(ids) * present, (0, widest - 1))
        vectors = functional.pad(embedding(ids[present]), (0, 0, 1, 0))
        windows = functional.embedding(rows.unfold(1, widest, 1)[present], vectors).flatten(1)
        responses = torch.cat(
            [layer(windows[:, : int(width) * self.inputs]) for width, layer in self.filters.items()], 1
        )
        return self.dropout(torch.segment_reduce(responses, "max", lengths=present.sum(1)).relu())


class CnnNetwork(nn.Module):
    """Yaghoobzadeh et al. (2018): a global model of the name, and a context model with attention for each type."""

    def __init__(self, vocabulary: Vocabulary, classes: int) -> None:
        super().__init__()
        self.embedding = WordEmbedding(vocabulary)
        self.characters = nn.Embedding(len(vocabulary.characters), CHARACTER_SIZE)
        self.spelling = Convolution(CHARACTER_SIZE, CHARACTER_WIDTHS, CHARACTER_FILTERS)
        self.name_hidden = nn.Linear(self.spelling.size + vocabulary.word_size, NAME_HIDDEN_SIZE)
        self.name_output = nn.Linear(NAME_HIDDEN_SIZE, classes)
        self.context = Convolution(vocabulary.word_size, WORD_WIDTHS, WORD_FILTERS)
        self.context_hidden = nn.Linear(self.context.size, CONTEXT_HIDDEN_SIZE)
        self.context_output = nn.Linear(CONTEXT_HIDDEN_SIZE, classes)
        self.attention = nn.Linear(CONTEXT_HIDDEN_SIZE, classes, bias=False)
        self.dropout = Dropout()

    def forward(self, bags: Sequence[EncodedBag]) -> Tensor:
        batch = collate(bags, self.name_output.weight.device)
        name = [self.spelling(batch.characters, self.characters), mean_vector(batch.name_words, self.embedding)]
        name_logits = self.name_output(self.dropout(self.name_hidden(torch.cat(name, 1)).relu()))
        posts = self.context_hidden(self.context(batch.words, self.embedding)).relu()
        contexts = posts.new_zeros(*batch.present.shape, posts.shape[1]).index_put((batch.present,), posts)
        weights = self.attention(contexts).masked_fill(~batch.present[..., None], -1e4).softmax(1)
        context_logits = (weights * self.context_output(contexts)).sum(1)
        both = torch.stack([name_logits, context_logits]).float().log_softmax(2)
        # Each model has its own loss, so that one which memorises the names does not stop the other from learning.
        return both.sum(0) if self.training else both.logsumexp(0) - math.log(2)


@dataclass
class CnnTyper(BagTyper):
    random_posts: bool = True

    def _architecture(self, learned: Learned) -> nn.Module:
        return CnnNetwork(learned.vocabulary, len(learned.classes))


def majority_types(examples: Sequence[Example], types: Sequence[EntityType]) -> dict[str, str]:
    """The commonest fine type of each coarse type. The baseline is told the coarse type, as in Table 3."""
    coarse = {entity_type.name: entity_type.coarse for entity_type in types}
    counts = Counter(str(example.type) for example in typed_examples(examples, types))
    return {coarse[name]: name for name, _ in reversed(counts.most_common())}
