"""Training a system, and judging whether it should replace the current one."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from statistics import fmean

from modeling.data import EntityType, Example, Homograph, Progress, no_progress
from modeling.evaluation import Scores, evaluate
from modeling.interfaces import Selector
from modeling.paper.contexts import emerging_contexts
from modeling.paper.learning import share_of
from modeling.paper.selector import GruSelector
from modeling.paper.typer import ModularTyper
from modeling.selector.labels import labelled_posts
from modeling.system import History, System
from modeling.text import fold

VALIDATION_SHARE = 0.25
MIN_VALIDATION = 5
_FIGURES = {"typing": "micro_f1", "selector": "auc", "detector": "ap"}


@dataclass(frozen=True)
class Trained:
    system: System
    better: bool
    # "reason" is one of: improved, no_worse, too_few_to_validate, worse, no_new_data, nothing_to_learn.
    scores: Scores


def train(
    examples: Sequence[Example],
    homographs: Sequence[Homograph],
    types: Sequence[EntityType],
    *,
    language: str,
    family: str = "default",
    current: System | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
    vectors: Path | None = None,
) -> Trained:
    """Validate on the latest examples, then fit on all. `current` is None for the cold system."""
    names = {entity_type.name for entity_type in types}
    examples = [example if example.type in names else replace(example, type=None) for example in examples]
    examples = sorted(filter(_teaches, examples), key=_time_order)
    current = current or System.cold(language)
    recipe = _Recipe(language, family, types, seed, vectors)
    early, late = _split(examples)

    scores: Scores = dict.fromkeys(_FIGURES)
    previous = dict(scores)
    selector = None
    if late:
        candidate = recipe.fit(early, share_of(progress, 0.0, 0.5))
        selector = candidate.selector
        scores = evaluate(candidate, late, types, share_of(progress, 0.5, 0.6))
        rival = _fair_rival(current, early, late, recipe, share_of(progress, 0.6, 0.7))
        previous = evaluate(rival, late, types, share_of(progress, 0.7, 0.8))
    system = recipe.fit(examples, share_of(progress, 0.8, 0.95), selector)
    dated = [homograph for homograph in homographs if homograph.first_day]
    system.ranker.fit(dated, seed=seed, progress=share_of(progress, 0.95, 1.0))
    system.history = _history(examples, dated, family)

    if not (dated or _teaches_selector(examples) or any(example.type for example in examples)):
        reason = "nothing_to_learn"
    elif system.history.fingerprint == current.history.fingerprint:
        reason = "no_new_data"
    elif isinstance(system.typer, ModularTyper) and not scores["typing"]:
        reason = "too_few_to_validate"
    else:
        reason = _verdict(scores, previous, len(late))
    # The default models start from their cold start and move only as far as the data warrants. The paper's do not.
    better = reason in ("improved", "no_worse") or (reason == "too_few_to_validate" and family == "default")
    return Trained(system, better, scores | {"previous": previous, "reason": reason})


@dataclass(frozen=True)
class _Recipe:
    language: str
    family: str
    types: Sequence[EntityType]
    seed: int
    vectors: Path | None

    def fit(self, examples: Sequence[Example], progress: Progress, selector: Selector | None = None) -> System:
        """With the `selector` of an earlier fit, the other parts read the same posts again and find them cached."""
        system = System.cold(self.language, self.family)
        if self.family == "paper" and _teaches_selector(examples):
            system.selector = GruSelector(self.language, self.vectors)
        if self.family == "paper" and any(example.type and emerging_contexts(example) for example in examples):
            system.typer = ModularTyper(self.language, self.vectors)
        # Prevalent posts make a name's early posts distant examples, whatever else is known about it.
        contexts = [replace(example, distant=True) if example.prevalent else example for example in examples]
        system.selector.fit(contexts, seed=self.seed, progress=share_of(progress, 0.0, 0.15))
        scores = (selector or system.selector).score([example.bag for example in examples])
        system.typer.fit(examples, scores, self.types, seed=self.seed, progress=share_of(progress, 0.15, 0.8))
        system.detector.fit(examples, scores, seed=self.seed, progress=share_of(progress, 0.8, 1.0))
        return system


def _is_labelled(example: Example) -> bool:
    return bool(example.type or example.marks) or example.emerging is not None


def _teaches(example: Example) -> bool:
    return _is_labelled(example) or example.distant or bool(example.prevalent)


def _teaches_selector(examples: Sequence[Example]) -> bool:
    return len({label for example in examples for _, label in labelled_posts(example)}) == 2


def _time_order(example: Example) -> tuple[date, bytes]:
    # Undated examples are shuffled by name, so that the latest are not those at the end of the alphabet.
    return example.bag.cutoff or date.min, hashlib.sha256(ascii(example.bag.name).encode()).digest()


def _split(examples: Sequence[Example]) -> tuple[Sequence[Example], Sequence[Example]]:
    """Set aside the latest of the best examples there are: people's labels, else any."""
    by_people = [index for index, example in enumerate(examples) if _is_labelled(example) and not example.distant]
    for pool in by_people, range(len(examples)):
        if (size := int(len(pool) * VALIDATION_SHARE)) >= MIN_VALIDATION:
            return examples[: pool[-size]], [examples[index] for index in pool[-size:]]
    return examples, []


def _fair_rival(
    current: System, early: Sequence[Example], late: Sequence[Example], recipe: _Recipe, progress: Progress
) -> System:
    """`current`, or if it was trained on validation entities, a copy trained on the rest of what it knew."""
    seen, labelled = set(current.history.seen), set(current.history.labelled)
    if not any(fold(example.bag.name) in seen for example in late):
        return current
    known = [
        example if name in labelled else Example(example.bag, example.prevalent, distant=example.distant)
        for example in early
        if (name := fold(example.bag.name)) in seen
    ]
    return replace(recipe, family=current.family).fit(known, progress)


def _history(examples: Sequence[Example], homographs: Sequence[Homograph], family: str) -> History:
    lessons = [
        (
            example.bag.name,
            len(example.bag.posts),
            len(example.prevalent),
            example.emerging,
            example.type,
            sorted(example.marks.items()),
        )
        for example in examples
    ]
    days = sorted((homograph.name, str(homograph.first_day)) for homograph in homographs)
    return History(
        seen=sorted({fold(example.bag.name) for example in examples}),
        labelled=sorted({fold(example.bag.name) for example in examples if _is_labelled(example)}),
        fingerprint=hashlib.sha256(ascii((family, lessons, days)).encode()).hexdigest(),
    )


def _verdict(scores: Scores, previous: Scores, entities: int) -> str:
    """Compare in standard errors, taken at their widest. On a tie the system that has learned from more data wins."""
    gains = [
        (scores[part][figure] - previous[part][figure]) * 2 * math.sqrt(min(scores[part]["n"], entities))
        for part, figure in _FIGURES.items()
        if scores[part]
    ]
    if not gains:
        return "too_few_to_validate"
    if min(gains) < -1.5 or fmean(gains) < -0.75:
        return "worse"
    return "improved" if fmean(gains) > 0 else "no_worse"
