"""Loading and storing the models. Only workers and commands import this, since it brings in torch."""

import os
import shutil
import tempfile
import zipfile
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.learning.models import ModelVersion
from annotation.projects.models import Project
from modeling.data import ModelUnavailableError
from modeling.system import System

os.environ.setdefault("FIRSTDAY_ENCODINGS", str(settings.HOME / "encodings"))


def system_for(project: Project, version: ModelVersion | None) -> System:
    return _load(str(version.archive.name)) if version else _cold(project.language)


@lru_cache(maxsize=2)
def _cold(language: str) -> System:
    return System.cold(language)


@lru_cache(maxsize=2)
def _load(archive: str) -> System:
    try:
        with tempfile.TemporaryDirectory(dir=settings.HOME) as folder, default_storage.open(archive) as file:
            zipfile.ZipFile(file).extractall(folder)
            return System.load(Path(folder))
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise ModelUnavailableError(
            f"The model file {archive} cannot be read ({error}). Roll back or train."
        ) from error


def store(system: System) -> str:
    """Save through the storage API, so that every worker can load it. Return the stored name."""
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        folder = Path(scratch) / "model"
        folder.mkdir()
        system.save(folder)
        with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as archive:
            return default_storage.save(f"models/{uuid4().hex}.zip", File(archive))
