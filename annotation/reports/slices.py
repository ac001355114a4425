"""Agreement within groups of items: by assistance, over time and by guideline version."""

from typing import Any

import numpy as np

from annotation.reports.answers import MIXED_VERSIONS, Answers
from modeling.agreement.coefficients import Agreement
from modeling.agreement.estimate import Estimate, answer_share, difference
from modeling.agreement.ratings import Floats, Mask
from modeling.agreement.summary import as_dicts

MAX_PERIODS = 12
_PERIOD_DAYS = [1, 7, 28, 91, 364]


def between(values: np.ndarray, low: Any, high: Any) -> Mask:
    """Both ends are included, and None leaves the top open."""
    return (values >= low) & (high is None or values <= high)


def timing(seconds: Floats) -> dict[str, Any] | None:
    """Quartiles, since one coffee break would spoil a mean."""
    timed = seconds[~np.isnan(seconds)]
    if not len(timed):
        return None
    first, median, third = np.quantile(timed, [0.25, 0.5, 0.75]).tolist()
    return {"median": median, "first_quartile": first, "third_quartile": third, "answers": len(timed)}


def _group(answers: Answers, items: Mask) -> dict[str, Estimate]:
    proposed = (items & (answers.proposal != ""))[answers.ratings.item]
    matches = answer_share(answers.ratings.where(proposed), answers.matches_proposal[proposed])
    return Agreement(answers.on(items)).coefficients() | {"matches_model": matches}


def by_assistance(answers: Answers) -> dict[str, Any]:
    """Audit items hide the model's proposal, so the gap in how often answers match it is the effect of showing it.

    Only the assisted items that are as random as the audit ones enter that gap.
    """
    groups = {"assisted": ~answers.audit, "audit": answers.audit}
    figures = {name: _group(answers, items) for name, items in groups.items()}
    comparable = _group(answers, ~answers.audit & ~answers.picked) if answers.picked.any() else figures["assisted"]
    sway = {name: difference(comparable[name], figures["audit"][name]) for name in ("matches_model", "fleiss_kappa")}
    return {
        name: as_dicts(figures[name]) | {"seconds": timing(answers.seconds[items[answers.ratings.item]])}
        for name, items in groups.items()
    } | {"sway": as_dicts(sway), "picked_items": int(np.count_nonzero(answers.picked & (answers.per_item > 1)))}


def by_period(answers: Answers) -> list[dict[str, Any]]:
    paired, day = answers.per_item > 1, answers.last_day
    if not paired.any():
        return []
    first, last = day[paired].min(), day[paired].max()
    span = int((last - first).astype(int)) + 1
    length = next((days for days in _PERIOD_DAYS if span <= days * MAX_PERIODS), -(-span // MAX_PERIODS))
    periods = []
    for start in np.arange(first, last + 1, length):
        end = min(start + length - 1, last)
        items = between(day, start, end)
        if (items & paired).any():
            periods.append({"from": str(start), "to": str(end), "fleiss_kappa": _kappa(answers, items)})
    return periods


def by_guideline(answers: Answers) -> list[dict[str, Any]]:
    """Items whose answers were given under different versions come last, with no version."""
    versions = np.unique(answers.item_version[answers.per_item > 1]).tolist()
    return [
        {"version": version or None, "fleiss_kappa": _kappa(answers, answers.item_version == version)}
        for version in sorted(versions, key=MIXED_VERSIONS.__eq__)
    ]


def _kappa(answers: Answers, items: Mask) -> dict[str, Any]:
    return Agreement(answers.on(items)).fleiss_kappa().as_dict()
