import io

import pytest
from django.core.management import call_command

from annotation.jobs.foreground import run_in_foreground
from annotation.jobs.models import JobKind
from tests.support.study import write_jsonl


@pytest.fixture
def command(study):
    def run(name, *arguments):
        printed = io.StringIO()
        call_command(name, *map(str, arguments), "--project", "study", stdout=printed, stderr=io.StringIO())
        return printed.getvalue()

    return run


@pytest.fixture
def load(study):
    """Imports rows, text or bytes into the snapshot of a day."""

    def load_file(content, as_of="2025-06-01", name="file", **params):
        path = study.folder / name
        if isinstance(content, list):
            write_jsonl(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return run_in_foreground(study.project, JobKind.IMPORT_KB, path=str(path), name=name, as_of=as_of, **params)

    return load_file
