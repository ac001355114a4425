import gzip
import json
import sqlite3
import stat
import zipfile
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.crowd import PROJECT, Crowd
from tests.support.study import post, write_jsonl

pytestmark = pytest.mark.own_stack

RELEASED = Path(__file__).with_name("demo-0.1.0.sql.gz")
EVERYTHING = """
import json
from django.apps import apps
tables = [model for model in apps.get_models() if model.__module__.startswith("annotation.") and model != Worker]
plain = lambda value: bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
print(json.dumps({model.__name__: list(model.objects.order_by("pk").values()) for model in tables}, default=plain))
"""
ODDITIES = r"""
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
project = Project.objects.get()
name = default_storage.save("models/one.zip", ContentFile(b"weights"))
project.versions.create(number=1, seed=0, archive=name, data={}, scores={"auc": 0.1 + 0.2, "none": None})
Bookmark.objects.create(project=project, state=bytes(range(256)))
Delivery.objects.create(webhook=project.webhooks.create(url="https://example.com"), body="tab\t \\N \\u0000 \r\n 𠮷")
Post.objects.create(project=project, source_id="gone", created_at="2025-01-01T00:00:00.120Z").delete()
"""


def contents(instance):
    return json.loads(instance.python(EVERYTHING))


def released(new_instance):
    """The demo as version 0.1.0 stored it."""
    instance = new_instance()
    (home := Path(instance.environment["FIRSTDAY_HOME"])).mkdir()
    with closing(sqlite3.connect(home / "firstday.sqlite3")) as database:
        database.executescript(gzip.decompress(RELEASED.read_bytes()).decode())
    return instance


def test_a_released_database_upgrades_whole_in_place_and_through_a_backup(new_instance, postgres, tmp_path):
    old, team = released(new_instance), new_instance(DATABASE_URL=f"{postgres.url}/postgres")
    with closing(sqlite3.connect(old.folder / "home" / "firstday.sqlite3")) as database:
        stored = [
            database.execute(f"SELECT count(*) FROM labeling_{name}").fetchone()[0] for name in ("item", "answer")
        ]
    old.run("backup", tmp_path / "old.zip")
    assert "[ ] 0002" in old.run("showmigrations", "labeling").stdout
    team.run("restore", tmp_path / "old.zip")
    old.run("migrate")
    upgraded = contents(old)
    assert [len(upgraded["Item"]), len(upgraded["Answer"])] == stored > [0, 0]
    assert contents(team) == upgraded


def test_everything_survives_the_way_from_sqlite_to_postgres_and_back(new_instance, postgres, tmp_path):
    first, team, last = released(new_instance), new_instance(DATABASE_URL=f"{postgres.url}/postgres"), new_instance()
    first.run("migrate")
    first.python(ODDITIES)
    original, file = contents(first), tmp_path / "backup"
    for source, target in ((first, team), (team, last)):
        source.run("backup", file)
        assert "posts: 705" in target.run("restore", file).stdout
        assert contents(target) == original
        assert (target.folder / "home" / "files" / "models" / "one.zip").read_bytes() == b"weights"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    # The key of the deleted post may be some entity's watermark, and a new post with it would never be searched.
    for target in (team, last):
        new = "Post.objects.create(project=Project.objects.get(), source_id='new', created_at='2025-01-01T00:00Z')"
        assert target.python(f"print({new}.pk)") == "707"


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_backup_is_of_one_moment_and_goes_back_into_a_running_instance(new_instance, database, request, tmp_path):
    url = f"{request.getfixturevalue('postgres').url}/postgres" if database == "postgres" else ""
    instance, file = new_instance(DATABASE_URL=url), tmp_path / "backup.zip"
    crowd = Crowd(instance, 5, pause=0.05)
    instance.up()
    with crowd:
        crowd.goes_on()
        before = len(crowd.receipts)
        instance.run("backup", file)
        crowd.goes_on()
    assert not crowd.failures
    assert "--replace" in instance.run("restore", file, check=False).stderr
    instance.run("restore", file, "--replace")

    restored = contents(instance)
    answers = Counter(answer["item_id"] for answer in restored["Answer"])
    assert before <= answers.total() < len(crowd.receipts)
    assert answers == {item["id"]: item["answer_count"] for item in restored["Item"] if item["answer_count"]}
    status, hand = instance.request("POST", f"/api/v1/projects/{PROJECT}/campaigns/1/queue/", {}, crowd.tokens[0])
    assert (status, len(hand["held"])) == (200, 1)


def test_a_damaged_foreign_or_later_backup_is_refused_and_changes_nothing(new_instance, tmp_path):
    instance, file = new_instance(), tmp_path / "backup.zip"
    instance.run("import_posts", write_jsonl(tmp_path / "p.jsonl", [post(1, "Hello")]), "--project=news")
    instance.run("backup", file)
    with zipfile.ZipFile(file) as archive:
        manifest, damaged = json.loads(archive.read("firstday-backup.json")), bytearray(file.read_bytes())
        posts = archive.getinfo("tables/corpus_post.jsonl.zst")
    damaged[posts.header_offset + 100] ^= 1
    file.write_bytes(damaged)
    with zipfile.ZipFile(later := tmp_path / "later.zip", "w") as archive:
        archive.writestr("firstday-backup.json", json.dumps(manifest | {"migrations": [["corpus", "9999_later"]]}))
    for path, message in {
        file: "is damaged",
        tmp_path / "p.jsonl": "no Firstday backup",
        later: "later release",
    }.items():
        done = instance.run("restore", path, "--replace", check=False)
        assert message in done.stderr
        assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert [row["text"] for row in instance.export("posts", "news")] == ["Hello"]
