import pytest

from tests.support.instance import Instance
from tests.support.servers import Postgres, Redis


@pytest.fixture
def postgres():
    with Postgres(durable=True) as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def new_instance(tmp_path):
    """Makes instances, each with a home of its own, on SQLite unless they are given other servers."""
    made = []

    def make(**environment):
        on_sqlite = {"DATABASE_URL": "", "REDIS_URL": ""}
        made.append(Instance(tmp_path / f"machine{len(made)}", **on_sqlite | environment))
        return made[-1]

    yield make
    for instance in made:
        instance.stop()
