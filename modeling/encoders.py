"""Pretrained encoders, by name from huggingface.co or from a folder, loaded once per process."""

import os
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from huggingface_hub import model_info, snapshot_download
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from modeling.data import ModelUnavailableError
from modeling.stored_rows import stored

Key = TypeVar("Key", bound=Hashable)

DEFAULT_MODELS = {
    "FIRSTDAY_SENTENCE_ENCODER": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FIRSTDAY_CLOZE_MODEL_EN": "FacebookAI/roberta-base",
    "FIRSTDAY_CLOZE_MODEL_JA": "FacebookAI/xlm-roberta-base",
}
MAX_TOKENS = 96
_BATCH_TOKENS = 1024
_LENGTH_STEP = 4
_TIMEOUT_SECONDS = 20
_MODEL_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*.json",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]

logging.set_verbosity_error()
logging.disable_progress_bar()


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def precision() -> torch.dtype:
    # bfloat16 is several times faster where the processor has instructions for it, and much slower elsewhere.
    native = torch.cuda.is_bf16_supported() if device().type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def model_name(setting: str) -> str:
    """The name or folder of the model that the environment variable `setting` chooses."""
    return os.environ.get(setting) or DEFAULT_MODELS[setting]


def load_pretrained(name: str, architecture: Any = AutoModel) -> tuple[Any, Any]:
    """A tokenizer and a frozen model. The network is used only if the model is not yet on this machine."""

    def load(folder: str) -> tuple[Any, Any]:
        model = architecture.from_pretrained(folder, use_safetensors=True, dtype=precision())
        return AutoTokenizer.from_pretrained(folder), model.to(device()).eval().requires_grad_(False)

    try:
        if Path(name).is_dir():
            return load(name)
        try:
            return load(snapshot_download(name, allow_patterns=_MODEL_FILES, local_files_only=True))
        except (OSError, ValueError):  # never downloaded, or only in part
            # Asked first because the download's own first request would wait for ever on a silent network.
            model_info(name, timeout=_TIMEOUT_SECONDS)
            return load(snapshot_download(name, allow_patterns=_MODEL_FILES))
    except Exception as error:  # the hub, its HTTP client and safetensors share no narrower base class
        raise ModelUnavailableError(
            f"The model {name} could not be downloaded from huggingface.co or read from a folder "
            f"({type(error).__name__}). Check the connection, or the folder if you named one."
        ) from error


def token_batches(token_ids: Sequence[list[int]], padding: int) -> Iterator[tuple[list[int], Tensor]]:
    """Batches of (indexes, token ids). A text's padding depends on its own length, so no other text changes it."""
    by_length: dict[int, list[int]] = {}
    for index, ids in enumerate(token_ids):
        by_length.setdefault(len(ids) + -len(ids) % _LENGTH_STEP, []).append(index)
    for length, indexes in by_length.items():
        size = _BATCH_TOKENS // length
        for start in range(0, len(indexes), size):
            batch = indexes[start : start + size]
            rows = [token_ids[index] + [padding] * (length - len(token_ids[index])) for index in batch]
            yield batch, torch.tensor(rows, device=device())


class RowCache(Generic[Key]):
    """Remembers the latest `size` rows that `compute` returned, so that each text is encoded once."""

    def __init__(self, compute: Callable[[list[Key]], Tensor], width: int, size: int) -> None:
        self._compute, self._width, self._size = compute, width, size
        self._rows: OrderedDict[Key, Tensor] = OrderedDict()

    def __call__(self, keys: Sequence[Key]) -> Tensor:
        if not keys:
            return torch.empty(0, self._width)
        if missing := [key for key in dict.fromkeys(keys) if key not in self._rows]:
            self._rows.update(zip(missing, (row.clone() for row in self._compute(missing)), strict=True))
        rows = torch.stack([self._rows[key] for key in keys])
        for key in keys:
            self._rows.move_to_end(key)
        while len(self._rows) > self._size:
            self._rows.popitem(last=False)
        return rows


class SentenceEncoder:
    """Mean-pooled sentence vectors of unit length, as float32 on the CPU."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.tokenizer, self.model = load_pretrained(name)
        self.width: int = self.model.config.hidden_size
        encode = stored(self._encode, torch.float32, name, self.model.dtype, MAX_TOKENS)
        self._cached = RowCache(encode, self.width, size=100_000)

    def encode(self, texts: Sequence[str]) -> Tensor:
        """One row per text."""
        return self._cached(texts)

    def _encode(self, texts: list[str]) -> Tensor:
        vectors = torch.empty(len(texts), self.width)
        token_ids = self.tokenizer(texts, truncation=True, max_length=MAX_TOKENS)["input_ids"]
        for indexes, batch in token_batches(token_ids, self.tokenizer.pad_token_id):
            real = batch != self.tokenizer.pad_token_id
            states = self.model(input_ids=batch, attention_mask=real).last_hidden_state
            vectors[indexes] = (states.float() * real[..., None]).sum(1).cpu()
        return torch.nn.functional.normalize(vectors)


_sentence_encoder = cache(SentenceEncoder)


def sentence_encoder() -> SentenceEncoder:
    """The multilingual sentence encoder that all models share."""
    return _sentence_encoder(model_name("FIRSTDAY_SENTENCE_ENCODER"))
