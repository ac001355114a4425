"""The optimiser and the files that the detector and the first-day ranker share."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from modeling.data import ModelUnavailableError
from modeling.encoders import model_name

_TENSORS = "weights.safetensors"
_SETTINGS = "settings.json"


def minimise(loss: Callable[[Tensor], Tensor], size: int) -> Tensor:
    """The vector that minimises `loss`, searched from zero."""
    solution = torch.zeros(size, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([solution], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        value = loss(solution)
        value.backward()
        return value

    optimiser.step(step)
    return solution.detach()


def _inputs(signals: Iterable[str]) -> dict[str, object]:
    return {"signals": list(signals), "encoder": model_name("FIRSTDAY_SENTENCE_ENCODER")}


def save_model(folder: Path, language: str, signals: Iterable[str], tensors: dict[str, Tensor]) -> None:
    save_file(tensors, folder / _TENSORS)
    (folder / _SETTINGS).write_text(json.dumps({"language": language, "inputs": _inputs(signals)}), encoding="utf-8")


def load_model(folder: Path, signals: Iterable[str]) -> tuple[str, dict[str, Tensor]]:
    """The language and tensors that `save_model` wrote, provided that they were fitted to today's inputs."""
    try:
        settings = json.loads((folder / _SETTINGS).read_text(encoding="utf-8"))
        language, inputs, tensors = settings["language"], settings["inputs"], load_file(folder / _TENSORS)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelUnavailableError(f"The saved model in {folder} could not be read: {error}") from error
    if tensors and inputs != _inputs(signals):
        raise ModelUnavailableError(f"The model in {folder} was trained on another encoder or signals. Train it again.")
    return language, tensors
