"""What the application needs from a context selector and a typing model, whichever family they belong to."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, Self

from modeling.data import Bag, EntityType, Example, Progress, Typing


class Stored(Protocol):
    def save(self, folder: Path) -> None:
        """Write safetensors and JSON files into an existing folder of the model's own."""

    @classmethod
    def load(cls, folder: Path) -> Self: ...


class Selector(Stored, Protocol):
    def score(self, bags: Sequence[Bag]) -> list[list[float]]:
        """For each post of each bag, the probability that it is an emerging context."""

    def fit(self, examples: Sequence[Example], *, seed: int, progress: Progress) -> None: ...


class Typer(Stored, Protocol):
    def predict(
        self, bags: Sequence[Bag], scores: Sequence[Sequence[float]], types: Sequence[EntityType]
    ) -> list[Typing]:
        """Rank `types` for each bag, from the posts with the best selector `scores`."""

    def fit(
        self,
        examples: Sequence[Example],
        scores: Sequence[Sequence[float]],
        types: Sequence[EntityType],
        *,
        seed: int,
        progress: Progress,
    ) -> None: ...
