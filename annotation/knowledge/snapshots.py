"""What pages and the API can do with a project's snapshots."""

import re
from datetime import date
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.corpus.imports.uploads import start_import
from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.knowledge.linking import link_entities
from annotation.knowledge.models import LabelSource, Link, Snapshot
from annotation.knowledge.period import period_of
from annotation.knowledge.reading import current_snapshots
from annotation.knowledge.storing import empty
from annotation.projects.models import Action, Member, Project, record

_LANGUAGE_CODE = re.compile(r"[a-z]{2,12}(-[a-z]{1,12}){0,2}")


def check_language_code(project: Project, code: str) -> None:
    if not _LANGUAGE_CODE.fullmatch(code) or code == project.language:
        raise RefusalError(_("Give the code of another language than the project's, such as de."))


def start_upload(admin: Member, file: UploadedFile, other_language: str = "", **options: Any) -> Job:
    if other_language:
        check_language_code(admin.project, other_language)
    return start_import(admin, "kb", file, other_language=other_language, **options)


def comparison_params(
    project: Project, earlier: date | None = None, later: date | None = None, labels: str | None = None
) -> dict[str, str]:
    """The job's parameters. Without `labels` it sorts mentions into challenges; with them it scores the detector."""
    params = {"labels": labels} if labels else {}
    if labels != LabelSource.VERDICTS:
        period = period_of(project, earlier, later)
        params |= {"earlier": period.earlier.as_of.isoformat(), "later": period.later.as_of.isoformat()}
    return params


def start_comparison(admin: Member, **options: Any) -> Job:
    return enqueue(admin.project, JobKind.COMPARE_SNAPSHOTS, admin.user, **comparison_params(admin.project, **options))


def start_deletion(admin: Member, snapshot: Snapshot) -> Job:
    name = _("Delete the snapshot of %(day)s") % {"day": snapshot.as_of}
    return enqueue(admin.project, JobKind.IMPORT_KB, admin.user, delete=snapshot.pk, name=name)


def remove_snapshot(run: Run) -> dict[str, Any]:
    project = run.project
    if snapshot := project.snapshots.filter(pk=run.params["delete"]).first():
        empty(snapshot, run.stage(0, 0.9))
        with transaction.atomic():
            if snapshot.looked_up:
                project.asked_names.all().delete()
                project.found_pages.all().delete()
            record(project, run.user, Action.SNAPSHOT_DELETED, snapshot.as_of)
            snapshot.delete()
    if all(snapshot.looked_up for snapshot in current_snapshots(project)):
        Link.objects.filter(entity__project=project).delete()
    link_entities(project, run.stage(0.9, 1))
    return {}
