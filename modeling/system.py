"""A project's models together: what the application loads, calls and stores."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import Self

from modeling.data import Bag, EntityType, Homograph, ModelUnavailableError, Progress, Reading, no_progress
from modeling.emergence.detector import Detector
from modeling.emergence.first_day import FirstDayRanker
from modeling.interfaces import Selector, Stored, Typer
from modeling.paper.selector import GruSelector
from modeling.paper.typer import ModularTyper
from modeling.selector.model import WordSelector
from modeling.typer.model import ClozeTyper

# Raised whenever the cold start behaves differently, so that stored predictions are made again.
REVISION = 3
FAMILIES = ("default", "paper")
_CHUNK = 32
_MANIFEST = "system.json"
_PARTS = ("selector", "typer", "detector", "ranker")
_CLASSES: dict[str, type[Stored]] = {
    part.__name__: part for part in (WordSelector, GruSelector, ClozeTyper, ModularTyper, Detector, FirstDayRanker)
}


@dataclass(frozen=True)
class History:
    """What a system was trained on, so that its successor can be compared with it fairly."""

    seen: list[str] = field(default_factory=list)  # folded names
    labelled: list[str] = field(default_factory=list)
    fingerprint: str = ""


@dataclass
class System:
    language: str
    family: str
    selector: Selector
    typer: Typer
    detector: Detector
    ranker: FirstDayRanker
    history: History = field(default_factory=History)

    @classmethod
    def cold(cls, language: str, family: str = "default") -> Self:
        """The untrained system. The paper's models have no cold start, so the default ones stand in for them."""
        if family not in FAMILIES:
            raise ValueError(f"Unknown model family {family!r}. Choose one of: {', '.join(FAMILIES)}.")
        parts = WordSelector(language), ClozeTyper(language), Detector(language), FirstDayRanker(language)
        return cls(language, family, *parts)

    def read(self, bags: Sequence[Bag], types: Sequence[EntityType], progress: Progress = no_progress) -> list[Reading]:
        """Each reading depends only on its own bag, `types` and the weights."""
        readings: list[Reading] = []
        for start in range(0, len(bags), _CHUNK):
            chunk = bags[start : start + _CHUNK]
            scores = self.selector.score(chunk)
            emerging, typings = self.detector.score(chunk, scores), self.typer.predict(chunk, scores, types)
            readings += map(Reading, map(tuple, scores), emerging, typings)
            progress(len(readings) / len(bags))
        return readings

    def first_days(
        self, homographs: Sequence[Homograph], progress: Progress = no_progress
    ) -> list[list[tuple[date, float]]]:
        """For each homograph, the likeliest first days of its new sense with their probabilities, best first."""
        return self.ranker.rank(homographs, progress)

    def save(self, folder: Path) -> None:
        """Write `system.json`, and one subfolder for each part."""
        for name in _PARTS:
            (folder / name).mkdir(parents=True, exist_ok=True)
            getattr(self, name).save(folder / name)
        manifest = {
            "language": self.language,
            "family": self.family,
            "parts": {name: type(getattr(self, name)).__name__ for name in _PARTS},
            "history": asdict(self.history),
        }
        (folder / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            manifest = json.loads((folder / _MANIFEST).read_text(encoding="utf-8"))
            parts: dict = {name: _CLASSES[manifest["parts"][name]].load(folder / name) for name in _PARTS}
            return cls(manifest["language"], manifest["family"], **parts, history=History(**manifest["history"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise ModelUnavailableError(f"The saved model in {folder} could not be read: {error}") from error
