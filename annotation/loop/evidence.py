"""Predictions beside the labels that their model never saw."""

from collections import defaultdict
from typing import Any

from django.db.models import Min

from annotation.corpus.models import Entity
from annotation.corpus.tree import Tree
from annotation.labeling.kinds.emerging import YesOrNo
from annotation.labeling.models import Item, KindName, Outcome
from annotation.learning.models import ModelVersion, PastPrediction, Prediction, Validation
from annotation.loop.models import Review
from annotation.projects.models import Project
from modeling.sampling.accuracy import Case

QUESTIONS = (KindName.TYPE, KindName.EMERGING)
# The latest this many audit verdicts give an accuracy to within about two points.
AUDIT_LIMIT = 2000


def validation_cases(version: ModelVersion | None) -> list[Case]:
    """Without what bulk review confirmed: those are all right by construction, and would flatter the precision."""
    validation = Validation.objects.filter(version=version).first()
    if version is None or validation is None:
        return []
    reviews = Review.objects.filter(entity__project=version.project_id, kept=True)
    confirmed = set(reviews.values_list("entity__name", flat=True))
    return [Case(*case) for name, *case in validation.cases if name not in confirmed]


def proposal(kind: str, emerging_score: float, types: list[dict[str, Any]]) -> tuple[str, float]:
    best = {"label": types[0]["type"], **types[0]} if kind == KindName.TYPE else YesOrNo.leaning(emerging_score)[0]
    return best["label"], best["p"]


def audit_cases(project: Project, kind: str, versions: list[ModelVersion], tree: Tree) -> dict[int, dict[int, Case]]:
    """By version number and entity: what each version that served said of the audit entities that have a verdict."""
    campaigns = list(project.campaigns.filter(kind=kind).values_list("pk", flat=True))
    settled = Item.objects.filter(campaign__in=campaigns, audit=True, outcome=Outcome.SETTLED).order_by("-settled_at")
    latest = list(settled.values_list("entity", "verdict")[:AUDIT_LIMIT])
    verdicts = {entity: verdict for entity, verdict in reversed(latest) if kind != KindName.TYPE or tree.get(verdict)}
    judged = {"entity__in": list(verdicts)}
    reserved_by = dict(Item.objects.filter(audit=True, **judged).values_list("entity").annotate(first=Min("pk")))
    last_items = {version.number: version.data["last_item"] for version in versions}
    labelled = _labelled_elsewhere(list(verdicts))
    rows = [
        *PastPrediction.objects.filter(**judged).values_list("entity", "number", "emerging_score", "types"),
        *Prediction.objects.filter(**judged).values_list("entity", "version__number", "emerging_score", "types"),
    ]
    cases: dict[int, dict[int, Case]] = defaultdict(dict)
    for entity, number, score, types in rows:
        # A version may have learned the label of an entity that became an audit entity only later.
        if not (number and entity in labelled and reserved_by[entity] > last_items.get(number, 0)):
            cases[number or 0][entity] = Case(verdicts[entity], *proposal(kind, score, types))
    return cases


def _labelled_elsewhere(entities: list[int]) -> set[int]:
    assisted = Item.objects.filter(entity__in=entities, audit=False, outcome=Outcome.SETTLED)
    curated = Entity.objects.filter(pk__in=entities).exclude(type="", emerging=None)
    return {*assisted.values_list("entity", flat=True), *curated.values_list("pk", flat=True)}
