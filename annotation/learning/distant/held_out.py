"""Section 3.3.2: drawing test candidates into a held-out campaign, and refilling it as people reject some."""

import random
from collections import Counter
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.corpus.entities import new_entity
from annotation.corpus.imports.entities import add_entities
from annotation.corpus.models import NAME_LIMIT, Entity
from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from annotation.labeling.campaigns import create_campaign, extend
from annotation.labeling.kinds.emerging import NOT_EMERGING
from annotation.labeling.kinds.first_day import NEVER
from annotation.labeling.models import CampaignState, KindName, Outcome, Preset
from annotation.learning.distant.timelines import Funnel, count_posts, latest_snapshot, titles_created
from annotation.learning.models import CandidateDraw, Supervision
from annotation.projects.models import Project
from modeling.text import fold

Row = dict[str, Any]

_REJECTED = Q(outcome=Outcome.DROPPED) | Q(verdict__in=[NOT_EMERGING, NEVER])


def _filter(run: Run) -> Funnel:
    project, params = run.project, run.params
    start, end = date.fromisoformat(params["start"]), date.fromisoformat(params["end"])
    snapshot = latest_snapshot(project)
    if snapshot is None:
        raise RefusalError("Test candidates come from a knowledge base. Import one first (import_kb).")
    funnel = titles_created(snapshot, tree_of(project), start, end)
    if params["homographs"]:
        funnel.drop("unambiguous", lambda candidate: not candidate.ambiguous)
        funnel.drop("older_sense", lambda candidate: not candidate.newest_sense)
    else:
        funnel.drop("ambiguous", lambda candidate: candidate.ambiguous)
    funnel.drop("untyped", lambda candidate: not candidate.type or len(candidate.name) > NAME_LIMIT)
    count_posts(project, funnel.candidates, end, run.stage(0, 0.6))
    if not params["homographs"]:
        funnel.drop_established(start, Supervision.of(project).max_before)
    funnel.drop_rare(start, end, params["min_posts"])
    if not params["homographs"]:
        funnel.drop("no_burst", lambda candidate: not candidate.burst(project.burst_posts, start))
    return funnel


def _next_up(candidates: list[Row], quota: int, asked: set[str], standing: set[str]) -> list[Row]:
    """The next candidates in order, until each coarse type has `quota` that nobody has rejected."""
    filled = Counter(row["coarse"] for row in candidates if fold(row["name"]) in standing)
    chosen = []
    for row in candidates:
        if fold(row["name"]) not in asked and filled[row["coarse"]] < quota:
            filled[row["coarse"]] += 1
            chosen.append(row)
    return chosen


def _as_entities(project: Project, rows: list[Row], homographs: bool) -> QuerySet[Entity]:
    wanted = [
        new_entity(
            project,
            row["name"],
            row["aliases"],
            homograph=homographs,
            type=row["type"],
            description=row["title"] if homographs else "",
        )
        for row in rows
    ]
    keys = add_entities(project, wanted, overwrite=False).keys
    scan(project)
    return project.entities.filter(pk__in=keys)


def draw_test_set(run: Run) -> dict[str, Any]:
    project, params = run.project, run.params
    if earlier := CandidateDraw.objects.filter(job=run.job).first():
        return {"campaign": earlier.pk, **earlier.funnel}
    funnel, tree = _filter(run), tree_of(project)
    if not funnel.candidates:
        removed = ", ".join(f"{reason.replace('_', ' ')}: {count}" for reason, count in funnel.removed)
        raise RefusalError(f"None of the {funnel.total} titles is left after the filters ({removed}).", "empty")
    candidates = [
        {"name": one.name, "aliases": one.aliases, "title": one.title, "type": one.type, "coarse": known.coarse}
        for one in funnel.candidates
        if (known := tree.get(one.type))
    ]
    random.Random(params["seed"]).shuffle(candidates)
    entities = _as_entities(project, _next_up(candidates, params["quota"], set(), set()), params["homographs"])
    with transaction.atomic():
        run.confirm()
        campaign = create_campaign(
            project,
            run.user,
            entities,
            preset=Preset.AKASAKI,
            kind=KindName.FIRST_DAY if params["homographs"] else KindName.EMERGING,
            name=f"{'Homographs' if params['homographs'] else 'Test set'} {params['start']} – {params['end']}",
            seed=params["seed"],
            quota=params["quota"],
        )
        CandidateDraw.objects.create(campaign=campaign, job=run.job, candidates=candidates, funnel=funnel.counts())
    run.follow_with(JobKind.ANALYZE)
    return {"campaign": campaign.pk, **funnel.counts()}


def fill_quota(run: Run) -> dict[str, Any]:
    campaign = run.project.campaigns.get(pk=run.params["campaign"])
    asked = set(campaign.items.values_list("entity__key", flat=True))
    standing = set(campaign.items.exclude(_REJECTED).values_list("entity__key", flat=True))
    rows = _next_up(campaign.draw.candidates, campaign.quota or 0, asked, standing)
    if not rows or campaign.state == CampaignState.CLOSED:
        return {"added": 0}
    added = extend(None, campaign, _as_entities(run.project, rows, campaign.kind == KindName.FIRST_DAY))
    run.follow_with(JobKind.ANALYZE)
    return {"added": added}
