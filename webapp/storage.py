"""Where uploads and trained models are kept."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def storage_at(location: str) -> dict[str, Any]:
    """An entry of Django's STORAGES for a folder or for s3://BUCKET/PREFIX."""
    url = urlsplit(location)
    if url.scheme == "s3":
        # A download that is larger than this goes to a temporary file rather than to memory.
        options = {"bucket_name": url.netloc, "location": url.path.strip("/"), "max_memory_size": 2**24}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    if url.scheme:
        raise ImproperlyConfigured("FIRSTDAY_STORAGE must be a folder or s3://BUCKET/PREFIX.")
    folder = Path(location).expanduser().resolve()
    return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"location": folder}}
