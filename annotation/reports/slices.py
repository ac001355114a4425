"""Agreement within groups of items: by assistance, over time and by guideline version."""

from typing import Any

import numpy as np

from annotation.reports.answers import MIXED_VERSIONS, Answers
from modeling.agreement.coefficients import Agreement
from modeling.agreement.estimate import answer_share, difference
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


def by_assistance(answers: Answers) -> dict[str, Any]:
    """Audit items hide the model's proposal, so the gap in how often answers match it is the effect of showing it."""
    arms, kappas, matches = {}, [], []
    has_proposal = (answers.proposal != "")[answers.ratings.item]
    for name, items in (("assisted", ~answers.audit), ("audit", answers.audit)):
        inside = items[answers.ratings.item]
        figures = Agreement(answers.on(items)).coefficients()
        proposed = inside & has_proposal
        figures["matches_model"] = answer_share(answers.ratings.where(proposed), answers.matches_proposal[proposed])
        arms[name] = as_dicts(figures) | {"seconds": timing(answers.seconds[inside])}
        kappas.append(figures["fleiss_kappa"])
        matches.append(figures["matches_model"])
    return arms | {"sway": as_dicts({"matches_model": difference(*matches), "fleiss_kappa": difference(*kappas)})}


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
