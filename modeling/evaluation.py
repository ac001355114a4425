"""How well a system does on labelled examples."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from sklearn.metrics import average_precision_score, roc_auc_score

from modeling.data import Bag, EntityType, Example, Progress, Typing, no_progress
from modeling.interfaces import Selector
from modeling.selector.labels import labelled_posts
from modeling.system import System

Scores = dict[str, Any]

_CONFUSIONS = 20
_CALIBRATION_BINS = 5


def evaluate(
    system: System, examples: Sequence[Example], types: Sequence[EntityType], progress: Progress = no_progress
) -> Scores:
    """The scores of the typing model, the selector and the detector. Each is None where labels are lacking."""
    labelled = [example for example in examples if example.type or example.emerging is not None]
    readings = system.read([example.bag for example in labelled], types, progress)
    return {
        "typing": typing_scores(labelled, [reading.typing for reading in readings], types),
        "selector": selector_scores(system.selector, examples),
        "detector": _detector_scores(labelled, [reading.emerging_score for reading in readings]),
    }


def typing_scores(examples: Sequence[Example], typings: Sequence[Typing], types: Sequence[EntityType]) -> Scores | None:
    """Each entity has one type and one prediction, so micro-F1 equals top-1 accuracy."""
    coarse = {entity_type.name: entity_type.coarse for entity_type in types}
    cases = [
        (example.type, typing.types)
        for example, typing in zip(examples, typings, strict=True)
        if example.type in coarse
    ]
    if not cases:
        return None
    by_coarse: dict[str, list[bool]] = {}
    surplus = [0.0] * _CALIBRATION_BINS
    for true, ((best, probability), *_) in cases:
        by_coarse.setdefault(coarse[true], []).append(true == best)
        surplus[min(int(probability * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)] += probability - (true == best)
    confusions = Counter((true, ranked[0][0]) for true, ranked in cases if true != ranked[0][0])
    return {
        "n": len(cases),
        "micro_f1": fmean(true == ranked[0][0] for true, ranked in cases),
        "top3": fmean(true in dict(ranked[:3]) for true, ranked in cases),
        "per_coarse": {name: {"n": len(hits), "micro_f1": fmean(hits)} for name, hits in sorted(by_coarse.items())},
        "confusions": [
            {"true": true, "predicted": best, "n": count} for (true, best), count in confusions.most_common(_CONFUSIONS)
        ],
        "calibration_error": sum(map(abs, surplus)) / len(cases),
        "cases": [
            (example.bag.name, example.type, *typing.types[0])
            for example, typing in zip(examples, typings, strict=True)
            if example.type in coarse
        ],
    }


def selector_scores(selector: Selector, examples: Sequence[Example]) -> Scores | None:
    """The area under the ROC curve over the `n` labelled posts."""
    posts = [labelled_posts(example) for example in examples]
    labels = [label for pairs in posts for _, label in pairs]
    if len(set(labels)) < 2:
        return None
    bags = [
        Bag(example.bag.name, tuple(post for post, _ in pairs), example.bag.aliases)
        for example, pairs in zip(examples, posts, strict=True)
    ]
    scores = [score for row in selector.score(bags) for score in row]
    return {"n": len(labels), "auc": float(roc_auc_score(labels, scores))}


def _detector_scores(examples: Sequence[Example], scores: Sequence[float]) -> Scores | None:
    cases = [
        (example.emerging, score)
        for example, score in zip(examples, scores, strict=True)
        if example.emerging is not None
    ]
    if len({label for label, _ in cases}) < 2:
        return None
    return {"n": len(cases), "ap": float(average_precision_score(*zip(*cases, strict=True)))}
