"""The trained correction to the cold start: a linear layer on frozen features, with weights shared along the tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize

from modeling.data import EntityType, Progress
from modeling.typer.evidence import BLOCK_SHARES

# Prior standard deviations: of the part shared within a coarse type, of a type's bias and of a signal's weight.
_COARSE_SPREAD = 0.5
_BIAS_SPREAD = 0.3
_SIGNAL_SPREAD = 0.15
# The multilingual model's states say less about a type, and overfit sooner.
FEATURE_SPREAD = {"en": 0.6, "ja": 0.35}
_SPREAD_GROWTH = 0.3
_STEPS = 60


@dataclass(frozen=True)
class Head:
    centre: Tensor  # the mean of the features in training
    signals: Tensor
    weights: Tensor  # types × (features, and then the bias)

    def logits(self, signals: Tensor, blocks: Sequence[Tensor]) -> Tensor:
        return signals @ self.signals + _inputs(blocks, self.centre) @ self.weights.T

    def scaled(self, factor: float) -> "Head":
        return Head(self.centre, factor * self.signals, factor * self.weights)


def calibration_factor(logits: Tensor, labels: Tensor, weights: Tensor) -> float:
    """The inverse temperature under which held-out logits predict their labels best."""
    factors = (step / 20 for step in range(10, 31))
    return min(factors, key=lambda factor: float(cross_entropy(factor * logits, labels, reduction="none") @ weights))


def _inputs(blocks: Sequence[Tensor], centre: Tensor) -> Tensor:
    """Each block of features is centred and given the same length, so that none drowns the others."""
    centres = centre.split([block.shape[-1] for block in blocks])
    parts = [normalize(block - mean, dim=-1) for block, mean in zip(blocks, centres, strict=True)]
    return torch.cat([*parts, torch.ones_like(parts[0][..., :1])], -1)


def _spreads(blocks: Sequence[Tensor], examples: float, spread: float) -> Tensor:
    """The prior standard deviation of each input's weights. With more examples the features are trusted further."""
    shares = torch.tensor(BLOCK_SHARES) / sum(BLOCK_SHARES)
    spreads = spread * examples**_SPREAD_GROWTH * shares.sqrt()
    widths = torch.tensor([block.shape[1] for block in blocks])
    return torch.cat([spreads.repeat_interleave(widths), torch.tensor([_BIAS_SPREAD])])


def fit_head(
    cold: Tensor,
    signals: Tensor,
    blocks: Sequence[Tensor],
    labels: Tensor,
    weights: Tensor,
    types: Sequence[EntityType],
    progress: Progress,
    spread: float = FEATURE_SPREAD["en"],
) -> Head:
    """Maximum a posteriori weights, with the cold start as the prior mean: few labels change little."""
    centre = torch.cat([block.mean(0) for block in blocks])
    spreads = _spreads(blocks, float(weights.sum()), spread)
    features = _inputs(blocks, centre).mul_(spreads)
    # The best weights lie in the span of the examples, which has far fewer dimensions than they have features.
    gram = (features @ features.T).double()
    inputs = torch.linalg.cholesky(gram + 1e-4 * gram.max() * torch.eye(len(labels))).float()
    groups = sorted({item.coarse for item in types})
    coarse = torch.tensor([[item.coarse == group for group in groups] for item in types])
    sharing = torch.cat([torch.eye(len(types)), _COARSE_SPREAD * coarse], 1)
    change = torch.zeros(len(cold), requires_grad=True)
    nodes = torch.zeros(sharing.shape[1], inputs.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([change, nodes], max_iter=_STEPS, history_size=8, line_search_fn="strong_wolfe")
    steps = 0

    def step() -> Tensor:
        nonlocal steps
        steps += 1
        progress(min(1.0, steps / _STEPS))
        optimiser.zero_grad()
        logits = signals @ (cold + _SIGNAL_SPREAD * change) + inputs @ nodes.T @ sharing.T
        loss = (
            cross_entropy(logits, labels, reduction="none") @ weights
            + (change.square().sum() + nodes.square().sum()) / 2
        )
        loss.backward()
        return loss.detach()

    optimiser.step(step)
    shares = torch.linalg.solve_triangular(inputs, sharing @ nodes.detach(), upper=False, left=False)
    return Head(centre, cold + _SIGNAL_SPREAD * change.detach(), shares @ features * spreads)
