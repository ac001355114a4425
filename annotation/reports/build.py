"""A campaign's report as plain data in no particular language. Closing the campaign stores it."""

import hashlib
from collections import Counter
from typing import Any

import numpy as np
from django.db.models import Count, F, Q
from django.utils import timezone

from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.models import Assignment, Campaign, KindName, Outcome, Purpose, Standing
from annotation.projects.models import User
from annotation.reports import slices
from annotation.reports.answers import Answers, coarse_types, counted
from modeling.agreement.coefficients import Agreement
from modeling.agreement.consensus import DawidSkene
from modeling.agreement.days import day_distances, first_day_measures
from modeling.agreement.estimate import answer_share
from modeling.agreement.ratings import Ratings
from modeling.agreement.summary import as_dicts, by_annotator, by_label

FORMAT = 1
LISTED_DISPUTES = 20
DISTANCE_BANDS = [(0, 0), (1, 1), (2, 7), (8, 30), (31, None)]


def build_report(campaign: Campaign) -> dict[str, Any]:
    answers, uncounted = Answers.of(campaign), _uncounted(campaign)
    ratings, gold = answers.ratings, _gold_answers(campaign)
    left_out = {
        "alone": int(np.count_nonzero(answers.per_item == 1)),
        **{purpose: len(rows) for purpose, rows in gold.items()},
        **{
            standing.value: sum(count for (_, own), count in uncounted.items() if own == standing)
            for standing in (Standing.LATE, Standing.SKIPPED, Standing.UNDONE)
        },
        "tiebreak": counted(campaign).filter(tiebreak=True).count() if campaign.adaptive else 0,
        "revised": sum(count for (_, standing), count in uncounted.items() if standing == Standing.COUNTED),
    }
    return {
        "format": FORMAT,
        "built_at": timezone.now().strftime("%Y-%m-%dT%H:%M:%SZ"),
        "campaign": {"id": campaign.pk}
        | {field: getattr(campaign, field) for field in ("name", "kind", "preset", "state", "overlap", "audit_share")},
        "answers_hash": campaign.answers_hash or None,
        "clustered_by_entity": ratings.cluster is not None,
        **_by_kind(campaign, ratings),
        **by_annotator(ratings),
        "answers": len(ratings),
        "answers_left_out": left_out,
        "items": _items(campaign),
        "disputes": _disputes(campaign),
        "annotators": _annotators(answers, uncounted, gold),
        "seconds": slices.timing(answers.seconds),
        **slices.by_assistance(answers),
        "periods": slices.by_period(answers),
        "guidelines": slices.by_guideline(answers),
    }


def answers_hash(campaign: Campaign) -> str:
    """SHA-256 of a line "item TAB annotator TAB label" for each counted answer, oldest first.

    Annotators are numbered as they first appear, so that anyone can repeat this on a pseudonymous export.
    """
    rows = counted(campaign).filter(item__purpose=Purpose.REGULAR).order_by("independent")
    digest = hashlib.sha256()
    numbers: dict[int, int] = {}
    for item, user, label in rows.values_list("item", "user", "independent__label").iterator():
        digest.update(f"{item}\t{numbers.setdefault(user, len(numbers) + 1)}\t{label}\n".encode())
    return digest.hexdigest()


def _by_kind(campaign: Campaign, ratings: Ratings) -> dict[str, Any]:
    if campaign.kind != KindName.FIRST_DAY:
        coarse = by_label(coarse_types(campaign, ratings)) if campaign.kind == KindName.TYPE else None
        return by_label(ratings) | {"coarse": coarse, "first_day": None}
    distance = day_distances(ratings, NEVER)[1]
    bands = [
        {"from": low, "to": high, "pairs": int(np.count_nonzero(slices.between(distance, low, high)))}
        for low, high in DISTANCE_BANDS
    ]
    # A day is no class: it belongs to one item, so it has no kappa of its own.
    return as_dicts(Agreement(ratings).coefficients()) | {
        "categories": [],
        "confused": [],
        "coarse": None,
        "first_day": as_dicts(first_day_measures(ratings, NEVER)) | {"distances": bands},
    }


def _uncounted(campaign: Campaign) -> Counter[tuple[int, str]]:
    """By user and standing, the latest revisions that kappa does not count. COUNTED ones came after feedback."""
    rows = campaign.assignments.filter(Q(independent=None) | Q(latest__gt=F("independent")), latest__isnull=False)
    found: Counter[tuple[int, str]] = Counter()
    for user, standing, count in rows.values_list("user", "standing").annotate(count=Count("*")):
        found[user, Standing.UNDONE if standing == Standing.RECUSED else standing] += count
    return found


def _gold_answers(campaign: Campaign) -> dict[str, list[tuple[int, int, bool]]]:
    """By purpose: item, user, and whether the answer is the gold one."""
    gold: dict[str, list[tuple[int, int, bool]]] = {Purpose.PRACTICE.value: [], Purpose.CHECK.value: []}
    rows = campaign.items.filter(purpose__in=gold, assignments__independent__isnull=False)
    fields = "purpose", "pk", "assignments__user", "assignments__independent__label", "gold"
    for purpose, item, user, label, right_label in rows.values_list(*fields):
        gold[purpose].append((item, user, label == right_label))
    return gold


def _items(campaign: Campaign) -> dict[str, int]:
    outcomes = dict(campaign.items.filter(purpose=Purpose.REGULAR).values_list("outcome").annotate(count=Count("*")))
    return {"total": sum(outcomes.values())} | {outcome: outcomes.get(outcome, 0) for outcome in Outcome.values}


def _disputes(campaign: Campaign) -> list[dict[str, Any]]:
    disputed = campaign.items.filter(purpose=Purpose.REGULAR, outcome=Outcome.DISPUTED)
    # Sorting here lets the database use its index on the outcome.
    first = [key for _, key in sorted(disputed.values_list("position", "pk"))[:LISTED_DISPUTES]]
    names = dict(disputed.filter(pk__in=first).values_list("pk", "entity__name"))
    given: dict[int, list[dict[str, Any]]] = {key: [] for key in first}
    # The answers to an open item stay secret, since the reader may yet answer it.
    rows = Assignment.objects.filter(item__in=first, item__open=False, independent__isnull=False).order_by("user")
    for item, user, label in rows.values_list("item", "user", "independent__label"):
        given[item].append({"annotator": user, "label": label})
    return [{"item": key, "entity": names.get(key, ""), "answers": given[key]} for key in first]


def _annotators(
    answers: Answers, uncounted: Counter[tuple[int, str]], gold: dict[str, list[tuple[int, int, bool]]]
) -> list[dict[str, Any]]:
    ratings = answers.ratings
    keys = {*ratings.annotators, *(user for user, _ in uncounted), *(row[1] for rows in gold.values() for row in rows)}
    shared = np.bincount(ratings.annotator, answers.per_item[ratings.item] > 1)
    accuracy = DawidSkene(ratings).accuracy.tolist() if shared.any() else []
    # Someone who shares no item with anyone would only get the prior back.
    reliability = {user: value for user, value, some in zip(ratings.annotators, accuracy, shared, strict=False) if some}
    author = np.array(ratings.annotators, dtype=int)[ratings.annotator]
    people = []
    for user in User.objects.filter(pk__in=keys).order_by("pk"):
        own = author == user.pk
        person = {
            "id": user.pk,
            "name": user.username,
            "simulated": user.simulated,
            "answers": int(np.count_nonzero(own)),
            "skipped": uncounted[user.pk, Standing.SKIPPED],
            "late": uncounted[user.pk, Standing.LATE],
            "seconds": slices.timing(answers.seconds[own]),
            "reliability": reliability.get(user.pk),
        }
        people.append(person | {purpose: _accuracy(rows, user.pk) for purpose, rows in gold.items()})
    return people


def _accuracy(rows: list[tuple[int, int, bool]], user: int) -> dict[str, Any]:
    own = [row for row in rows if row[1] == user]
    right = np.array([is_right for _, _, is_right in own], dtype=bool)
    return answer_share(Ratings.from_rows(own), right).as_dict() | {"right": int(right.sum())}
