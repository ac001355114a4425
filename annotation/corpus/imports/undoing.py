"""Undoing an import, batch by batch from its traces, so that a run that is cut short can be repeated."""

from collections import Counter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotation.corpus.imports.entities import restore_entities
from annotation.corpus.imports.removing_posts import PostRemover
from annotation.corpus.models import ImportTrace
from annotation.corpus.scanning import scan
from annotation.corpus.tree import set_types
from annotation.errors import ConflictError
from annotation.intake.undoing import remove_answers, tidy_up
from annotation.jobs.models import UNFINISHED, Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.projects.models import Action, Member, Project, record
from modeling.data import EntityType


def undoable(project: Project) -> QuerySet[Job]:
    """Imports that have ended, in any way, and changed something."""
    traced = ImportTrace.objects.values("job")
    return project.jobs.filter(pk__in=traced).exclude(state__in=UNFINISHED).order_by("pk")


def check_undoable(project: Project, job: int) -> Job:
    if found := undoable(project).filter(pk=job).first():
        return found
    raise ConflictError(_("There is nothing to undo: the job is no finished import, or none of its changes is left."))


def start_undo(admin: Member, job: Job) -> Job:
    name = check_undoable(admin.project, job.pk).params["name"]
    return enqueue(admin.project, JobKind.UNDO_IMPORT, admin.user, job=job.pk, name=name)


def _undo_batch(project: Project, posts: PostRemover, changes: dict[str, Any]) -> Counter[str]:
    if "last" in changes:
        added = project.posts.filter(pk__gt=changes["after"], pk__lte=changes["last"])
        return posts.remove(list(added.values_list("pk", flat=True)))
    if "answers" in changes:
        campaign = project.campaigns.filter(pk=changes["campaign"]).first()
        return Counter(answers=remove_answers(campaign, changes["answers"]) if campaign else 0)
    if "types" in changes:
        set_types(project, (EntityType(**fields) for fields in changes["types"]))
        return Counter(restored=1)
    return restore_entities(project, **changes)


def undo_import(run: Run) -> dict[str, Any]:
    project, posts = run.project, PostRemover(run.project)
    job = project.jobs.get(pk=run.params["job"])
    traces = list(job.traces.order_by("-pk"))
    counts: Counter[str] = Counter()
    for number, trace in enumerate(traces):
        run.progress(0.8 * number / len(traces))
        with transaction.atomic():
            run.confirm()
            counts += _undo_batch(project, posts, trace.changes)
            # The first is kept until the steps below are done too. Undoing a batch twice does no harm.
            if trace is not traces[-1]:
                trace.delete()
    if job.kind == JobKind.IMPORT_POSTS:
        with transaction.atomic():
            posts.finish()
    for campaign in {job.result.get("campaign"), *(trace.changes.get("campaign") for trace in traces)} - {None}:
        tidy_up(project, campaign, run.stage(0.8, 0.9))
    scan(project, run.stage(0.9, 1))
    with transaction.atomic():
        job.traces.all().delete()
        Job.objects.filter(pk=job.pk).update(result=job.result | {"undone_by": run.job.pk})
        record(project, run.user, Action.IMPORT_UNDONE, run.params["name"], **counts)
    if project.discovering or project.entities.filter(post_count__gt=0).exists():
        run.follow_with(JobKind.ANALYZE)
    return {"undone": dict(counts)}
