from typing import Any
from uuid import uuid4

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.jobs.models import Job, JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.sweeping import UPLOADS
from annotation.projects.models import Member

IMPORTS = {
    "posts": JobKind.IMPORT_POSTS,
    "entities": JobKind.IMPORT_ENTITIES,
    "types": JobKind.IMPORT_TYPES,
    "kb": JobKind.IMPORT_KB,
}
UPLOAD_LIMIT = 4 * 2**30


def start_import(admin: Member, what: str, file: UploadedFile, **options: Any) -> Job:
    if (file.size or 0) > UPLOAD_LIMIT:
        raise RefusalError(_("An upload may be 4 GB at most. Compress the file with gzip, or split it."), "too_large")
    stored = default_storage.save(f"{UPLOADS}/{uuid4().hex}", file)
    given = {name: str(value) for name, value in options.items() if value}
    return enqueue(admin.project, IMPORTS[what], admin.user, upload=stored, name=file.name, **given)
