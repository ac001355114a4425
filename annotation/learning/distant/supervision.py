"""Section 3.3.1: a new title's posts up to its first burst are emerging contexts, and those long after are not."""

from collections import Counter, defaultdict
from datetime import date, datetime
from typing import Any

from django.db import transaction

from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.jobs.running import Run
from annotation.learning.distant.timelines import (
    Candidate,
    Funnel,
    count_posts,
    latest_snapshot,
    mentions_of,
    prevalent_gap,
    titles_created,
    usable_period,
)
from annotation.learning.inputs import daily_counts, up_to
from annotation.learning.models import DistantExample, Supervision
from annotation.projects.models import Project
from modeling.data import Progress
from modeling.text import fold


def _own_entities(project: Project, last_day: date) -> Funnel:
    """Their types stay behind: a curated label is a person's, and reaches training as such."""
    entities = project.entities.current()
    daily = daily_counts(entities)
    return Funnel(
        [
            Candidate(
                entity.name,
                entity.aliases,
                ambiguous=entity.homograph,
                daily=Counter(up_to(daily[entity.pk], last_day)),
            )
            for entity in entities.order_by("key")
        ]
    )


def collect(project: Project, progress: Progress) -> dict[str, Any]:
    """Replace the project's distant examples, and return what each filter removed."""
    settings, (first_day, last_day) = Supervision.of(project), usable_period(project)
    start, end = settings.start or first_day, min(settings.end or last_day, last_day)
    snapshot = latest_snapshot(project)
    funnel = titles_created(snapshot, tree_of(project), start, end) if snapshot else None
    from_knowledge_base = bool(funnel and funnel.candidates)
    if funnel is None or not from_knowledge_base:
        funnel = _own_entities(project, last_day)
    funnel.drop("ambiguous", lambda candidate: candidate.ambiguous)
    if from_knowledge_base:
        count_posts(project, funnel.candidates, last_day, lambda share: progress(share / 2))
    funnel.drop_established(start, settings.max_before)
    funnel.drop_rare(start, end, settings.min_posts)
    funnel.drop("no_burst", lambda candidate: not candidate.burst(project.burst_posts, start))

    mentions: dict[int, list[tuple[datetime, int]]] = defaultdict(list)
    for index, time, post in mentions_of(project, funnel.candidates, lambda share: progress(0.5 + share / 2)):
        mentions[index].append((time, post))
    gap = prevalent_gap(settings)
    examples = []
    for index, candidate in enumerate(funnel.candidates):
        burst = candidate.burst(project.burst_posts, start) or end
        timeline = sorted(mentions[index])
        emerging = [post for time, post in timeline if time.date() <= burst]
        prevalent = [post for time, post in timeline if burst + gap <= time.date() <= last_day]
        example = DistantExample(
            project=project,
            name=candidate.name,
            key=fold(candidate.name),
            aliases=list(candidate.aliases),
            type=candidate.type,
            from_knowledge_base=from_knowledge_base,
            burst_day=burst,
            daily={day.isoformat(): posts for day, posts in sorted(up_to(candidate.daily, burst).items())},
            emerging_posts=emerging[-settings.contexts :],
            prevalent_posts=prevalent[: settings.contexts],
        )
        examples.append(example)
    outcome = funnel.counts() | {
        "from_knowledge_base": from_knowledge_base,
        "typed": sum(bool(example.type) for example in examples),
        "emerging_posts": sum(len(example.emerging_posts) for example in examples),
        "prevalent_posts": sum(len(example.prevalent_posts) for example in examples),
        "gap_days": gap.days,
    }
    with transaction.atomic():
        project.lock()
        project.distant_examples.all().delete()
        DistantExample.objects.bulk_create(examples, batch_size=500)
        Supervision.objects.update_or_create(project=project, defaults={"funnel": outcome})
    return outcome


def supervise(run: Run) -> dict[str, Any]:
    scan(run.project, run.stage(0, 0.1))
    return collect(run.project, run.stage(0.1, 1))
