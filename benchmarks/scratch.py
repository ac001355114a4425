import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django


@contextmanager
def scratch_instance() -> Iterator[Path]:
    """Set Django up, in this process, on a temporary FIRSTDAY_HOME, and migrate. DATABASE_URL is obeyed."""
    with tempfile.TemporaryDirectory(prefix="firstday-benchmark-") as home:
        os.environ |= {"FIRSTDAY_HOME": home, "DJANGO_SETTINGS_MODULE": "webapp.settings"}
        django.setup()
        from annotation.commands import migrate_if_needed

        migrate_if_needed()
        yield Path(home)
