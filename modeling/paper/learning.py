"""Training with Adam, keeping the epoch that does best on development data (section 5.2)."""

import math
from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.data import Example, Progress
from modeling.encoders import device, precision

BATCH_SIZE = 32
DEVELOPMENT_SHARE = 0.15
MAX_EPOCHS = 50
# Training ends when this many epochs, and this many steps, have brought no better score.
PATIENCE_EPOCHS = 2
PATIENCE_STEPS = 60
_READING_BATCH = 128

# Inputs, each with the index of its class. A network turns a list of inputs into log probabilities.
Labelled = Sequence[tuple[Any, int]]


def share_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + share * (end - start))


def split_development(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Set the latest entities aside, or random ones if they are undated. With very few, nothing is set aside."""
    shuffled = [examples[index] for index in np.random.default_rng(seed).permutation(len(examples))]
    ordered = sorted(shuffled, key=lambda example: example.bag.cutoff or date.min)
    size = int(len(ordered) * DEVELOPMENT_SHARE)
    return (ordered[:-size], ordered[-size:]) if size else (ordered, ordered)


@torch.no_grad()
def log_probabilities(network: nn.Module, inputs: Sequence[Any]) -> Tensor:
    network.eval()
    starts = range(0, len(inputs), _READING_BATCH)
    return torch.cat([network(inputs[start : start + _READING_BATCH]).cpu() for start in starts])


def _mixed_precision() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=precision() == torch.bfloat16)


def _score(outputs: Tensor, labels: Tensor, weights: Tensor | None) -> tuple[float, float]:
    """Accuracy, with the loss to break its ties."""
    right = (outputs.argmax(1) == labels).float()
    accuracy = (right if weights is None else right * weights[labels]).mean()
    return float(accuracy), -float(functional.nll_loss(outputs, labels, weights))


def train(
    network: nn.Module,
    training: Labelled,
    development: Labelled,
    random: np.random.Generator,
    progress: Progress,
    class_weights: Tensor | None = None,
) -> None:
    """Train `network` in place and leave it at its best epoch."""
    optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.999), eps=1e-6, fused=True)
    weights = None if class_weights is None else class_weights.to(device())
    steps = math.ceil(len(training) / BATCH_SIZE)
    patience = max(PATIENCE_EPOCHS, math.ceil(PATIENCE_STEPS / steps))
    development_inputs, development_labels = zip(*development, strict=True)
    best_score, best_epoch, best_weights = (-math.inf, -math.inf), 0, {}
    done = 0.0
    for epoch in range(MAX_EPOCHS):
        network.train()
        for step, indexes in enumerate(np.array_split(random.permutation(len(training)), steps), 1):
            inputs, labels = zip(*(training[index] for index in indexes), strict=True)
            with _mixed_precision():
                outputs = network(inputs)
            functional.nll_loss(outputs, torch.tensor(labels, device=device()), weights).backward()
            optimiser.step()
            optimiser.zero_grad()
            # The last epoch is not known in advance, so each step covers its part of what may be left.
            done += (1 - done) / ((best_epoch + patience + 2 - epoch) * steps - step + 1)
            progress(done)
        with _mixed_precision():
            outputs = log_probabilities(network, development_inputs)
        score = _score(outputs, torch.tensor(development_labels), class_weights)
        if score > best_score:
            best_score, best_epoch = score, epoch
            best_weights = {name: parameter.detach().clone() for name, parameter in network.named_parameters()}
        elif epoch - best_epoch >= patience:
            break
    network.load_state_dict(best_weights, strict=False)
    progress(1.0)
