from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from annotation.corpus.scanning import scan
from annotation.corpus.tree import tree_of
from annotation.errors import RefusalError
from annotation.jobs.models import JobKind
from annotation.jobs.running import Run
from annotation.labeling.models import Item
from annotation.learning.analysis import predict_all, predict_queue_heads
from annotation.learning.distant.supervision import collect
from annotation.learning.examples import gather
from annotation.learning.models import ModelVersion, Validation, validated
from annotation.learning.systems import store, system_for
from annotation.learning.versions import active_version, discard_old_files, promote
from annotation.projects.models import Project
from modeling import training
from modeling.data import ModelUnavailableError
from modeling.evaluation import Scores
from modeling.system import System


def train(run: Run) -> dict[str, Any]:
    """Train a new version, and promote it if it is better. Until then the old one serves."""
    project = run.project
    # A run that was killed after storing its version must not store a second one.
    version = project.versions.filter(job=run.job).first() or _train_version(run)
    discard_old_files(project)
    if version.active:
        # A worker leaves the rest to the analysis that a promotion adds, so that the queues need not wait for it.
        (predict_all if run.job.foreground else predict_queue_heads)(run, run.stage(0.85, 1))
    run.follow_with(JobKind.REORDER)
    return {"version": version.number, "promoted": version.active, "data": version.data, "scores": version.scores}


def _serving(project: Project) -> System | None:
    version = active_version(project)
    try:
        return system_for(project, version) if version else None
    except ModelUnavailableError:
        return None  # Training is how a project recovers from a damaged model file.


def is_no_worse(scores: Scores) -> bool:
    """Nobody watches an automatic training, so it must show on its validation split that it lost nothing overall."""
    figures = validated(scores)
    return bool(figures) and sum(own - previous for _, previous, own in figures) >= 0


def _train_version(run: Run) -> ModelVersion:
    project, seed, automatic = run.project, run.params.get("seed", 0), run.params.get("automatic", False)
    end = project.training_end and str(project.training_end)
    scan(project, run.stage(0, 0.02))
    # Distant supervision reads the whole stream, and verdicts do not change it: once a day is enough.
    last = project.versions.order_by("number").last()
    if not (automatic and last and last.created_at.date() == timezone.now().date() and last.data["end"] == end):
        collect(project, run.stage(0.02, 0.08))
    tree = tree_of(project)
    # Audit items up to this one are sure to be kept from this version.
    last_item = Item.objects.aggregate(last=Max("pk"))["last"] or 0
    data = gather(project, tree)
    if not data.examples:
        raise RefusalError(
            "There is nothing to learn from yet. Training needs verdicts, curated labels, or names that are still "
            "mentioned long after their burst. Audit and held-out entities do not count.",
            "no_training_data",
        )
    vectors = run.params.get("vectors") or settings.WORD_VECTORS[project.language]
    trained = training.train(
        data.examples,
        data.homographs,
        tree.types,
        language=project.language,
        family=project.family,
        current=_serving(project),
        seed=seed,
        progress=run.stage(0.1, 0.85),
        vectors=Path(vectors) if vectors else None,
    )
    promoted = trained.better and (is_no_worse(trained.scores) or not automatic)
    archive = store(trained.system)
    cases, _ = ((scores["typing"] or {}).pop("cases", []) for scores in (trained.scores, trained.scores["previous"]))
    with transaction.atomic():
        run.confirm()
        project.lock()
        version = project.versions.create(
            number=(project.versions.aggregate(last=Max("number"))["last"] or 0) + 1,
            family=project.family,
            seed=seed,
            archive=archive,
            data=data.summary() | {"types": len(tree.types), "end": end, "last_item": last_item, "promoted": promoted},
            scores=trained.scores,
            job=run.job,
            automatic=automatic,
        )
        Validation.objects.create(version=version, cases=cases)
        if promoted:
            promote(project, run.user, version)
    return version
