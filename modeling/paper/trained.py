"""What the paper's models have in common: settings, a vocabulary and a network, kept in a folder."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

import orjson
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn

from modeling.data import ModelUnavailableError
from modeling.encoders import device
from modeling.paper.layers import initialise
from modeling.paper.tokens import LANGUAGES
from modeling.paper.vocabulary import Vocabulary


@dataclass
class Learned:
    vocabulary: Vocabulary
    classes: list[str]
    seed: int


@dataclass
class TrainedModel(ABC):
    language: str
    vectors: Path | None = None  # a GloVe or word2vec text file, read only in training
    _state: tuple[Learned, nn.Module] | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise ValueError(f"The language must be one of {', '.join(LANGUAGES)}, not {self.language!r}.")

    @abstractmethod
    def _architecture(self, learned: Learned) -> nn.Module: ...

    def _empty_network(self, learned: Learned) -> nn.Module:
        # On the meta device, constructors do not draw on torch's global generator.
        with torch.device("meta"):
            return self._architecture(learned).to_empty(device="cpu")

    def _new_network(self, learned: Learned, pretrained: dict[str, torch.Tensor]) -> nn.Module:
        network = self._empty_network(learned)
        initialise(network, learned.seed)
        network.load_state_dict(pretrained, strict=False)
        return network.to(device())

    def _trained(self) -> tuple[Learned, nn.Module]:
        if self._state is None:
            raise ModelUnavailableError("The paper's models have no cold start. Train one before using it.")
        return self._state

    def save(self, folder: Path) -> None:
        learned, network = self._trained()
        settings = {item.name: getattr(self, item.name) for item in fields(self) if item.init}
        portable = {name: value for name, value in settings.items() if not isinstance(value, Path)}
        (folder / "model.json").write_bytes(orjson.dumps({"settings": portable, "learned": learned}))
        save_file({name: value.cpu() for name, value in network.state_dict().items()}, folder / "model.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            stored = orjson.loads((folder / "model.json").read_bytes())
            model = cls(**stored["settings"])
            learned = Learned(**stored["learned"] | {"vocabulary": Vocabulary(**stored["learned"]["vocabulary"])})
            network = model._empty_network(learned)
            network.load_state_dict(load_file(folder / "model.safetensors"))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            raise ModelUnavailableError(f"{folder} holds no readable {cls.__name__}.") from error
        model._state = learned, network.to(device())
        return model
