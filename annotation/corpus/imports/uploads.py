"""Files that arrive over HTTP."""

from typing import Any
from uuid import uuid4

from django.core import signing
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from annotation.corpus.imports.options import as_params
from annotation.corpus.imports.reading import check_file_size
from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.sweeping import UPLOADS
from annotation.projects.models import Member, Project

IMPORTS = {
    "posts": JobKind.IMPORT_POSTS,
    "entities": JobKind.IMPORT_ENTITIES,
    "types": JobKind.IMPORT_TYPES,
    "answers": JobKind.IMPORT_ANSWERS,
    "kb": JobKind.IMPORT_KB,
}


def store(file: UploadedFile) -> dict[str, Any]:
    """The sweeper deletes it after an hour, unless a job needs it."""
    check_file_size(file.size or 0)
    return {"upload": default_storage.save(f"{UPLOADS}/{uuid4().hex}", file), "name": file.name}


def import_stored(admin: Member, what: str, **options: Any) -> Job:
    return enqueue(admin.project, IMPORTS[what], admin.user, **as_params(options))


def start_import(admin: Member, what: str, file: UploadedFile, **options: Any) -> Job:
    return import_stored(admin, what, **store(file), **options)


def hold(project: Project, what: str, file: UploadedFile) -> str:
    """Keep a file while its preview is open. The ticket names it, in this project only."""
    return signing.dumps({"what": what, **store(file)}, salt=f"upload {project.pk}")


def held(project: Project, ticket: str) -> dict[str, Any]:
    try:
        upload = signing.loads(ticket, salt=f"upload {project.pk}")
    except signing.BadSignature:
        upload = None
    if upload is None or not default_storage.exists(upload["upload"]):
        raise RefusalError(_("An upload is kept for an hour. Choose the file again."), "expired")
    return upload
