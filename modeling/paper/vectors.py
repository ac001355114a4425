"""Pretrained word and entity vectors, from a text file or from an encoder's embedding table."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
import wordfreq
from torch.nn import functional

from modeling.data import Progress, no_progress
from modeling.encoders import sentence_encoder
from modeling.text import fold

WORD_SIZE = 200
# Vectors are also kept for this many common words, so that a word which training never saw still means something.
COMMON = 60_000
_REPORT_LINES = 20_000
_ENTITY_PREFIX = "ENTITY/"
_DISAMBIGUATION = re.compile(r" \([^()]*\)$")

Vectors = dict[str, np.ndarray]


def _rows(path: Path, progress: Progress) -> Iterator[tuple[int, str, list[bytes]]]:
    """The line number, key and numbers of each row. word2vec's header line, which GloVe lacks, is skipped."""
    size = 0
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if number % _REPORT_LINES == 0:
                progress(lines.tell() / path.stat().st_size)
            # Only ASCII spaces separate fields: GloVe's Twitter vocabulary holds other white space.
            fields = line.removeprefix(b"\xef\xbb\xbf").split()
            if number == 1 and len(fields) == 2 and all(field.isdigit() for field in fields):
                size = int(fields[1])
            elif fields:
                size = size or len(fields) - 1
                # A few GloVe keys hold spaces, as ". . ." does. A key that ends in a number is a row too long.
                key = fields[: len(fields) - size]
                if not size or len(fields) <= size or (len(key) > 1 and re.fullmatch(rb"-?\d[\d.e+-]*", key[-1])):
                    raise ValueError(f"{path}, line {number}: expected a word and {size or 'its'} numbers.")
                yield number, b" ".join(key).decode(), fields[-size:]


def _parse(numbers: list[bytes], where: str) -> np.ndarray:
    try:
        vector = np.array(numbers, dtype=np.float32)
    except ValueError:
        vector = np.array(np.nan)
    if not np.isfinite(vector).all():
        raise ValueError(f"{where}: a value is not a finite number.")
    return vector


def read_vectors(
    path: Path, wanted: Collection[str], progress: Progress = no_progress, *, entities: bool = False
) -> Vectors:
    """Stream a GloVe or word2vec text file, keeping its first rows, which are the commonest, and the `wanted` keys.

    With `entities`, read wikipedia2vec's ENTITY/ rows in place of the words. Of rows that fold alike, the first wins.
    """
    found: Vectors = {}
    try:
        for number, key, numbers in _rows(path, progress):
            if key.startswith(_ENTITY_PREFIX) != entities:
                continue
            if entities:
                key = _DISAMBIGUATION.sub("", key.removeprefix(_ENTITY_PREFIX).replace("_", " "))
            key = entity_key([key]) if entities else fold(key)
            if key not in found and (len(found) < COMMON or key in wanted):
                found[key] = _parse(numbers, f"{path}, line {number}")
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text. Unpack it, or save the vectors in the text format.") from None
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}.") from None
    if not found and not entities:
        raise ValueError(f"{path} holds no word vectors.")
    return found


def entity_key(words: Sequence[str]) -> str:
    """An entity's name without spaces, so that it does not depend on where a tokeniser cuts."""
    return fold("".join(words)).replace(" ", "")


def principal_axes(matrix: torch.Tensor, count: int) -> torch.Tensor:
    """The directions in which the rows of a centred matrix vary most, as columns."""
    return torch.linalg.eigh(matrix.T @ matrix).eigenvectors[:, -count:]


def _mean_pieces(words: Sequence[str]) -> torch.Tensor:
    encoder = sentence_encoder()
    table = encoder.model.get_input_embeddings().weight.cpu()
    pieces = encoder.tokenizer(list(words), add_special_tokens=False)["input_ids"]
    offsets = torch.tensor([0, *map(len, pieces[:-1])]).cumsum(0)
    flat = torch.tensor([piece for ids in pieces for piece in ids], dtype=torch.long)
    return functional.normalize(functional.embedding_bag(flat, table, offsets).float())


@cache
def _common_space(language: str) -> tuple[Vectors, torch.Tensor, torch.Tensor]:
    words = wordfreq.top_n_list(language, COMMON)
    matrix = _mean_pieces(words)
    centre = matrix.mean(0)
    axes = principal_axes(matrix - centre, WORD_SIZE)
    # GloVe's values, for which the paper's settings were chosen, have about this spread.
    axes = axes * 0.4 / ((matrix - centre) @ axes).std()
    return dict(zip(words, ((matrix - centre) @ axes).numpy(), strict=True)), centre, axes


def encoder_vectors(words: Sequence[str], language: str) -> Vectors:
    """Vectors for `words` and the common words: the mean of each word's pieces, reduced to 200 dimensions."""
    common, centre, axes = _common_space(language)
    return common | dict(zip(words, ((_mean_pieces(words) - centre) @ axes).numpy(), strict=True))
