"""A large project, and one turn of its loop through the product's own jobs."""

import time
from itertools import cycle, islice

from annotation.corpus.entities import new_entity
from annotation.corpus.imports.posts import add_posts, parse_post
from annotation.corpus.models import Entity
from annotation.corpus.scanning import scan
from annotation.files.values import DateStyle
from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind, JobState
from annotation.jobs.running import run_job
from annotation.labeling.campaigns import create_campaign
from annotation.labeling.desk import decide
from annotation.labeling.models import KindName
from annotation.learning.models import Prediction
from annotation.loop.retraining import enqueue_due
from annotation.projects.models import Member, Project, Role, User
from annotation.projects.settings import create_project
from benchmarks.datasets import entity_examples


def _fill(project: Project, size: int) -> list[tuple[Entity, str]]:
    """Entities with their posts and cold-start predictions. Return each with its true type."""
    examples = [example for example in entity_examples("en") if example.type]
    posts = dict.fromkeys(post for example in examples for post in example.bag.posts)
    rows = [
        {"id": str(key), "created_at": post.time.isoformat(), "text": post.text, "author": post.author}
        | {"urls": " ".join(post.urls)}
        for key, post in enumerate(posts)
    ]
    add_posts(project, [parse_post(project.pk, DateStyle(), row) for row in rows])
    bags = [example.bag for example in islice(cycle(examples), size)]
    entities = [new_entity(project, bag.name, as_of=bag.cutoff) for bag in bags]
    originals, copies = entities[: len(examples)], entities[len(examples) :]
    Entity.objects.bulk_create(originals)
    run_in_foreground(project, JobKind.ANALYZE)
    Entity.objects.bulk_create(copies, batch_size=1000)
    scan(project)
    read = {row.pop("entity_id"): row for row in map(dict, Prediction.objects.values())}
    Prediction.objects.bulk_create(
        (Prediction(entity=copy, **read[original.pk]) for copy, original in zip(copies, cycle(originals))), 1000
    )
    return [(entity, str(example.type)) for entity, example in zip(entities, cycle(examples))]


def _run(project: Project, kind: JobKind) -> dict[str, float]:
    job, clock, processor = project.jobs.get(kind=kind, state=JobState.QUEUED), time.monotonic(), time.process_time()
    run_job(job.pk)
    job.refresh_from_db()
    if job.state != JobState.DONE or not job.result.get("promoted", True):
        raise SystemExit(f"The job {job} failed, or its version was not promoted: {job.error or job.result}")
    return {"seconds": round(time.monotonic() - clock, 1), "cpu_seconds": round(time.process_time() - processor, 1)}


def time_one_turn(labelled: int, unlabelled: int) -> dict[str, dict[str, float]]:
    """The second turn, when the worker has loaded its models. `train` and `reorder` give the first new order."""
    project = create_project(None, slug="turn", name="Turn")
    reviewer = Member(project=project, user=User.objects.create(username="simulated"), role=Role.ADMIN)
    known = _fill(project, labelled + unlabelled)[:labelled]
    create_campaign(project, None, project.entities.filter(pk__gt=known[-1][0].pk), kind=KindName.TYPE, audit_share=0)
    for verdicts in (known[: -project.retrain_after], known[-project.retrain_after :]):
        decide(reviewer, KindName.TYPE, dict(verdicts))
        enqueue_due()
        times = {"train": _run(project, JobKind.TRAIN), "reorder": _run(project, JobKind.REORDER)}
    return times | {"analyze": _run(project, JobKind.ANALYZE), "reorder_again": _run(project, JobKind.REORDER)}
