"""Which model version serves a project."""

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.errors import ConflictError
from annotation.jobs.models import Job, JobKind, JobState
from annotation.jobs.queueing import add_job
from annotation.learning.models import ModelVersion
from annotation.projects.models import Action, Project, User, record
from annotation.webhooks.events import emit

KEPT_AUTOMATIC = 20


def active_version(project: Project) -> ModelVersion | None:
    return project.versions.filter(active=True).first()


@transaction.atomic
def promote(project: Project, user: User | None, version: ModelVersion | None) -> None:
    """Serve `version`, older or newer. None goes back to the cold-start models."""
    project.lock()
    if version and project.versions.filter(pk=version.pk, archive="").exists():
        raise ConflictError(_("This version's file is no longer kept."), "discarded")
    project.versions.update(active=False)
    if version:
        version.active, version.automatic = True, version.automatic and user is None
        version.save(update_fields=["active", "automatic"])
    number = version.number if version else 0
    record(project, user, Action.MODEL_PROMOTED, f"v{number}")
    emit(project, "model.promoted", {"version": number, "scores": version.scores if version else None})
    add_job(project, JobKind.ANALYZE, user)


def discard_old_files(project: Project) -> None:
    """Automatic training would fill any disk. The rows stay, with their scores."""
    with transaction.atomic():
        project.lock()
        spare = project.versions.filter(automatic=True, active=False).exclude(archive="").order_by("-number")
        old = dict(spare.values_list("pk", "archive")[KEPT_AUTOMATIC:])
        project.versions.filter(pk__in=old).update(archive="")
    for name in old.values():
        default_storage.delete(name)


def model_failure(project: Project) -> Job | None:
    """The last analysis that ended, if it failed: predictions are then missing or old."""
    ended = project.jobs.filter(kind=JobKind.ANALYZE, state__in=[JobState.DONE, JobState.FAILED])
    last = ended.order_by("-pk").first()
    return last if last and last.state == JobState.FAILED else None
