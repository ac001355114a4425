"""Simulated annotators are right four times in five on a balanced question, so their true kappa is 0.36."""

import random
from statistics import fmean

import pytest

from annotation.reports.build import build_report
from modeling.agreement.coefficients import Agreement
from modeling.agreement.ratings import Ratings

TRUE_KAPPA = 2 * (0.8**2 + 0.2**2) - 1
LABELS = ("emerging", "not_emerging")


def replies(chance):
    """What three people would answer to one item."""
    right, wrong = chance.sample(LABELS, 2)
    return [right if chance.random() < 0.8 else wrong for _ in range(3)]


def kappa(items, tiebreaks):
    asked = [labels[: 3 if tiebreaks and labels[0] != labels[1] else 2] for labels in items]
    rows = [(item, person, label) for item, labels in enumerate(asked) for person, label in enumerate(labels)]
    return Agreement(Ratings.from_rows(rows)).coefficients()["fleiss_kappa"].value


def test_kappa_is_unbiased_without_the_tiebreaks_and_inflated_with_them():
    chance = random.Random(0)
    studies = [[replies(chance) for _ in range(300)] for _ in range(100)]
    assert fmean(kappa(items, tiebreaks=False) for items in studies) == pytest.approx(TRUE_KAPPA, abs=0.015)
    assert fmean(kappa(items, tiebreaks=True) for items in studies) > TRUE_KAPPA + 0.15


def test_an_adaptive_campaign_reports_the_unbiased_kappa(study):
    campaign, chance = study.campaign("emerging", 20, adaptive=True, audit_share=0), random.Random(0)
    items = {entity.name: replies(chance) for entity in study.project.entities.order_by("name")}
    asked = [
        len(person.answer_all(campaign, lambda item, number=number: items[item["name"]][number]))
        for number, person in enumerate(study.annotators)
    ]
    assert asked == [20, 20, sum(first != second for first, second, _ in items.values())]
    assert kappa(items.values(), tiebreaks=True) > kappa(items.values(), tiebreaks=False)
    assert build_report(campaign)["fleiss_kappa"]["value"] == pytest.approx(kappa(items.values(), tiebreaks=False))
