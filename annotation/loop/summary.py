"""What the loop has achieved so far, as plain data for its page and the API."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from annotation.corpus.tree import tree_of
from annotation.labeling.models import KindName
from annotation.learning.models import ModelVersion, validated
from annotation.loop.evidence import QUESTIONS, audit_cases, validation_cases
from annotation.loop.retraining import new_verdicts
from annotation.projects.models import Project
from modeling.sampling.accuracy import Case, accuracy, advice, calibration, changes, gain

# Where a version's `data` counts the labels of each question.
_LABELS: dict[str, str] = {KindName.TYPE: "typed", KindName.EMERGING: "judged"}

Scored = Mapping[int, Mapping[int, Case]]


def _pairs(before: Mapping[int, Case], after: Mapping[int, Case]) -> list[tuple[Case, Case]]:
    return [(before[entity], after[entity]) for entity in before.keys() & after.keys()]


def _question(kind: str, scored: Scored, versions: list[ModelVersion], serving: int) -> dict[str, Any]:
    labels = {0: 0} | {version.number: version.data[_LABELS[kind]] for version in versions}
    curve = [
        {"version": number, "labels": count, **asdict(accuracy(list(scored[number].values())))}
        for number, count in labels.items()
        if number in scored
    ]
    latest = max(labels.keys() & scored.keys())
    # The cold start is no halfway point: the first labels say little about what the next will bring.
    halves = [number for number in labels.keys() & scored.keys() if 0 < 2 * labels[number] <= labels[latest]]
    pairs = _pairs(scored[max(halves)], scored[latest]) if halves else []
    doubling = gain(pairs) if pairs else None
    return {
        "kind": kind,
        "accuracy": next((point for point in curve if point["version"] == serving), None),
        "curve": curve,
        "advice": advice(doubling),
        "doubling": doubling and {"from_labels": labels[max(halves)], "to_labels": labels[latest], **asdict(doubling)},
    }


def _round(version: ModelVersion, audit: Mapping[str, Scored]) -> dict[str, Any]:
    pairs = [
        pair
        for scored in audit.values()
        if version.number in scored and (earlier := [number for number in scored if number < version.number])
        for pair in _pairs(scored[max(earlier)], scored[version.number])
    ]
    fixed, broken = changes(pairs)
    return {
        "version": version.number,
        "created_at": version.created_at,
        "labels": {kind: version.data[key] for kind, key in _LABELS.items()},
        "promoted": version.data["promoted"],
        "reason": version.scores["reason"],
        "validation": [
            {"model": part, "before": before, "after": own} for part, before, own in validated(version.scores)
        ],
        "audit": {"fixed": fixed, "broken": broken, "n": len(pairs)} if pairs else None,
    }


def _per_type(cases: list[Case]) -> list[dict[str, Any]]:
    by_type = defaultdict(list)
    for case in cases:
        by_type[case.truth].append(case)
    rows = [{"type": name, **asdict(accuracy(members))} for name, members in by_type.items()]
    return sorted(rows, key=lambda row: (-row["n"], row["type"]))


def summary_of(project: Project) -> dict[str, Any]:
    versions, tree = list(project.versions.order_by("number")), tree_of(project)
    active = next((version for version in versions if version.active), None)
    serving, cases = active.number if active else 0, validation_cases(active)
    audit = {str(kind): scored for kind in QUESTIONS if (scored := audit_cases(project, kind, versions, tree))}
    return {
        "version": serving,
        "new_verdicts": new_verdicts(project),
        "retrain_after": project.retrain_after,
        "questions": [_question(kind, scored, versions, serving) for kind, scored in audit.items()],
        "calibration": [{"p": probability, **asdict(share)} for probability, share in calibration(cases)],
        "per_type": _per_type(cases),
        "rounds": [_round(version, audit) for version in reversed(versions)],
    }
