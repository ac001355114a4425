"""A pytest plugin that gives the run its own FIRSTDAY_HOME and, with --stack=postgres, its own servers.

It acts before Django reads its settings, so no test can touch a real instance.
"""

import os
import tempfile
from contextlib import ExitStack

import pytest

from tests.support import programs
from tests.support.servers import Postgres, Redis


def pytest_addoption(parser):
    parser.addoption("--stack", choices=["sqlite", "postgres"], default="sqlite", help="postgres also uses Redis")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    resources = ExitStack()
    early_config.add_cleanup(resources.close)
    for name in ("DATABASE_URL", "REDIS_URL", "FIRSTDAY_URL", "FIRSTDAY_DEBUG", "FIRSTDAY_STORAGE"):
        os.environ.pop(name, None)
    os.environ["FIRSTDAY_HOME"] = resources.enter_context(tempfile.TemporaryDirectory(prefix="firstday-tests-"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "webapp.settings"
    # Playwright's synchronous API runs an event loop, which Django would take for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    if early_config.known_args_namespace.stack == "postgres":
        if missing := [name for name in ("initdb", "redis-server") if not programs.find(name)]:
            raise pytest.UsageError(f"--stack=postgres needs {' and '.join(missing)}")
        os.environ["DATABASE_URL"] = f"{resources.enter_context(Postgres()).url}/postgres"
        os.environ["REDIS_URL"] = f"{resources.enter_context(Redis()).url}/0"
