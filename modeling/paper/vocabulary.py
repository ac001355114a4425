"""What a network can read: its words, characters, meta features and co-occurring entities, each with an id."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from modeling.data import Bag, Post, Progress
from modeling.paper.tokens import NAME, Token, proper_runs, tokenize, url_tokens
from modeling.paper.vectors import encoder_vectors, entity_key, principal_axes, read_vectors

MAX_CHARACTERS = 30
MAX_FEATURES = 20_000
ENTITY_SIZE = 100
UNKNOWN = 1  # 0 is padding
_RESERVED = ("<padding>", "<unknown>")
_ENTITY_WORDS = 4

Ids = dict[str, int]


def _number(keys: Iterable[str]) -> Ids:
    return {key: index for index, key in enumerate(dict.fromkeys((*_RESERVED, *keys)))}


def _meta_features(post: Post) -> list[str]:
    # No URL token holds a slash, so an author never shares a feature with one.
    author = [f"/{post.author}"] if post.author else []
    return author + [token for url in post.urls for token in url_tokens(url)]


def _phrases(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """The phrases that `words` begin with, longest first."""
    return (words[:length] for length in range(min(len(words), _ENTITY_WORDS), 0, -1))


@dataclass
class Vocabulary:
    language: str
    words: Ids
    tuned_words: int  # the words of the training data come first
    word_size: int
    characters: Ids = field(default_factory=dict)
    features: Ids = field(default_factory=dict)
    entities: Ids = field(default_factory=dict)
    entity_size: int = ENTITY_SIZE

    def word_ids(self, text: str, names: tuple[str, ...] = ()) -> list[int]:
        return [self.words.get(token.word, UNKNOWN) for token in tokenize(text, self.language, names)] or [UNKNOWN]

    def character_ids(self, name: str) -> list[int]:
        return [self.characters.get(character, UNKNOWN) for character in name[:MAX_CHARACTERS]] or [UNKNOWN]

    def feature_ids(self, post: Post) -> list[int]:
        return [self.features[feature] for feature in _meta_features(post) if feature in self.features]

    def entity_ids(self, text: str, names: tuple[str, ...]) -> list[int]:
        """The known entities among the proper nouns of `text`, by longest match."""
        found = []
        for run in proper_runs(tokenize(text, self.language, names)):
            while run:
                phrase = next((phrase for phrase in _phrases(run) if entity_key(phrase) in self.entities), ())
                if phrase:
                    found.append(self.entities[entity_key(phrase)])
                run = run[len(phrase) or 1 :]
        return found


def _texts(bags: Sequence[Bag], language: str) -> list[tuple[Token, ...]]:
    return [tokenize(post.text, language, bag.names) for bag in bags for post in bag.posts]


def learn_words(
    bags: Sequence[Bag], language: str, vectors: Path | None, seed: int, progress: Progress
) -> tuple[Vocabulary, Tensor]:
    """The words of the training `bags` and the common words of the language, with the vectors that they start from."""
    texts = _texts(bags, language) + [tokenize(bag.name, language) for bag in bags]
    seen = sorted({NAME} | {token.word for text in texts for token in text})
    pretrained = read_vectors(vectors, set(seen), progress) if vectors else encoder_vectors(seen, language)
    words = _number((*seen, *pretrained))
    known = np.stack(list(pretrained.values()))
    matrix = np.zeros((len(words), known.shape[1]), dtype=np.float32)
    tuned = len(_number(seen))
    matrix[len(_RESERVED) : tuned] = np.random.default_rng(seed).normal(
        0, known[:1000].std(), (len(seen), known.shape[1])
    )
    matrix[[words[word] for word in pretrained]] = known
    return Vocabulary(language, words, tuned, known.shape[1]), torch.from_numpy(matrix)


def learn_surfaces(vocabulary: Vocabulary, bags: Sequence[Bag]) -> None:
    """Add the characters of the names, and the commonest authors and URL tokens."""
    vocabulary.characters = _number(sorted({character for bag in bags for character in bag.name}))
    counts = Counter(feature for bag in bags for post in bag.posts for feature in _meta_features(post))
    vocabulary.features = _number(feature for feature, _ in counts.most_common(MAX_FEATURES))


def learn_entities(
    vocabulary: Vocabulary, bags: Sequence[Bag], word_matrix: Tensor, vectors: Path | None, progress: Progress
) -> Tensor:
    """Add the entities of a wikipedia2vec file, or else the recurring proper names of `bags`. Return their vectors."""
    texts = _texts(bags, vocabulary.language)
    runs = [run for text in texts for run in proper_runs(text)]
    if vectors:
        wanted = {entity_key(phrase) for run in runs for start in range(len(run)) for phrase in _phrases(run[start:])}
        if found := read_vectors(vectors, wanted, progress, entities=True):
            return _adopt_entities(vocabulary, list(found), torch.from_numpy(np.stack(list(found.values()))))
    # A word that is mostly written in lower case is no name, however often it opens a sentence.
    common_uses = Counter(token.word for text in texts for token in text if not token.proper)
    counts = Counter(tuple(run) for run in runs if len(run) <= _ENTITY_WORDS)
    names = {entity_key(run): run for run, count in counts.items() if count > max(1, common_uses[" ".join(run)])}
    means = torch.zeros(len(names), vocabulary.word_size)
    for row, run in enumerate(names.values()):
        means[row] = word_matrix[[vocabulary.words[word] for word in run]].mean(0)
    means -= means.mean(0)
    return _adopt_entities(vocabulary, list(names), means @ principal_axes(means, ENTITY_SIZE))


def _adopt_entities(vocabulary: Vocabulary, keys: list[str], matrix: Tensor) -> Tensor:
    vocabulary.entities, vocabulary.entity_size = _number(keys), matrix.shape[1]
    return functional.pad(matrix, (0, 0, len(_RESERVED), 0))
