"""Things break while twenty people label."""

import errno
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.crowd import PROJECT, Crowd
from tests.support.programs import lacking, wait_until
from tests.support.servers import Postgres
from tests.support.study import post, write_jsonl

pytestmark = pytest.mark.own_stack
TYPES = {"VideoGame": "puzzle game", "Film": "film", "Book": "novel"}


def teach(instance):
    """A second project, small enough to train in seconds. Returns its admin's token."""
    things = [(f"Quillon {number}", name) for number, name in enumerate(list(TYPES) * 3)]
    posts = [post(n, f"Meet {name}, a new {TYPES[kind]} out today") for n, (name, kind) in enumerate(things)]
    entities = [{"name": name, "type": kind, "emerging": True} for name, kind in things]
    for what, rows in {"posts": posts, "entities": entities}.items():
        instance.run(f"import_{what}", write_jsonl(instance.folder / "taught.jsonl", rows), "--project=taught")
    return instance.tokens("taught", "admin", 1, before="Job.objects.all().delete()")[0]


def ended(job, seconds=600):
    return wait_until(lambda: (now := job()).get("finished_at") and now, seconds, "the job's end")


def has_workers(instance):
    return instance.request("GET", "/healthz")[1]["workers"]


@pytest.mark.models
def test_no_answer_or_job_is_lost_when_each_part_is_killed_in_turn(new_instance, postgres, redis):
    """FAULTS 27, 28 and 29."""
    instance = new_instance(DATABASE_URL=f"{postgres.url}/postgres", REDIS_URL=redis.url, FIRSTDAY_STALL_SECONDS="6")
    crowd, admin = Crowd(instance, 20, pause=1), teach(instance)
    supervisor = instance.up()
    with crowd:
        training = instance.start_job("taught", admin, "trainings/")
        crowd.goes_on()
        instance.children(supervisor, "web")[-1].kill()
        crowd.goes_on()

        wait_until(lambda: training()["progress"] >= 0.1, 600, "the training")
        instance.children(supervisor, "long")[0].kill()
        assert ended(training)["state"] == "done"
        assert instance.python("print(ModelVersion.objects.get().job.attempts)") == "2"

        redis.kill()
        training = instance.start_job("taught", admin, "trainings/")
        wait_until(lambda: not has_workers(instance), what="the news of the broker")
        crowd.goes_on()
        assert training()["state"] == "queued"
        redis.start()
        assert ended(training)["result"]["version"] == 2
        assert not [web for web in instance.children(supervisor, "web") if "libtorch" in str(web.memory_maps())]

        analysis = instance.start_job("taught", admin, "analyses/")
        postgres.kill()
        wait_until(lambda: crowd.failures[503], what="a refusal")
        assert instance.request("GET", "/healthz")[0] == 503
        postgres.start()
        crowd.goes_on()
        assert (last := ended(analysis))["state"] == "done" or last["error"]
        assert ended(instance.start_job("taught", admin, "analyses/"))["state"] == "done"
    assert crowd.failures.keys() <= {"no reply", 503}
    crowd.check()


@pytest.fixture
def small_disk():
    disk = Path(tempfile.mkdtemp())  # PostgreSQL's user cannot enter pytest's folders.
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", disk], capture_output=True).returncode:
        lacking("only root on Linux can mount a disk to fill")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)
    disk.rmdir()


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError, match=f"{errno.ENOSPC}"):
        while True:
            filler.write(bytes(2**16))


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_full_disk_refuses_answers_and_loses_none(small_disk, new_instance, database):
    with ExitStack() as servers:
        environment = {"FIRSTDAY_HOME": str(small_disk / "home"), "FIRSTDAY_STALL_SECONDS": "6"}
        if database == "postgres":
            postgres = servers.enter_context(Postgres(durable=True, parent=small_disk))
            environment["DATABASE_URL"] = f"{postgres.url}/postgres"
        instance = new_instance(**environment)
        crowd, (admin,) = Crowd(instance, 20, pause=0.2), instance.tokens(PROJECT, "admin", 1)
        instance.up()
        with crowd:
            crowd.goes_on()
            fill(small_disk)
            wait_until(lambda: fill(small_disk) or crowd.failures[503] > 20, what="refusals")
            assert instance.request("GET", f"/api/v1/projects/{PROJECT}/", token=admin)[0] == 200
            (small_disk / "filler").unlink()
            crowd.goes_on()
            assert ended(instance.start_job(PROJECT, admin, "removals/", {"author": "nobody"}))["state"] == "done"
        assert crowd.failures.keys() == {503}
        crowd.check()


@pytest.mark.models
def test_on_sqlite_labelling_goes_on_during_an_import_and_a_training(new_instance):
    """FAULTS 31. `python -m benchmarks.labeling` does the same with a million posts."""
    instance = new_instance()
    crowd, admin = Crowd(instance, 10), teach(instance)
    posts = write_jsonl(instance.folder / "many.jsonl", [post(n, f"Post number {n}") for n in range(150_000)])
    instance.up()
    with crowd:
        training = instance.start_job("taught", admin, "trainings/")
        before = len(crowd.receipts)
        assert "150000 added" in instance.run("import_posts", posts, "--project=bulk").stdout
        assert len(crowd.receipts) > before
        assert ended(training)["state"] == "done"
    assert not crowd.failures
    crowd.check()
