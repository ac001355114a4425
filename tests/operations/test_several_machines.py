"""Workers that share a database, a broker and an S3 bucket, and no folder."""

import boto3
import pytest
from moto.server import ThreadedMotoServer

from tests.support.demo import demo_entities, demo_rows
from tests.support.programs import wait_until
from tests.support.study import write_jsonl

pytestmark = [pytest.mark.own_stack, pytest.mark.models]

UPLOAD = """
from django.core.files.uploadedfile import SimpleUploadedFile
from annotation.corpus.imports.uploads import start_import
admin = Member(project=Project.objects.get(), user=User.objects.create(username="lead"))
start_import(admin, "entities", SimpleUploadedFile("names.jsonl", open("names.jsonl", "rb").read()))
"""
FINISHED = "SELECT result -> 'by_worker' FROM jobs_job WHERE kind = 'analyze' AND state = 'done'"


@pytest.fixture
def bucket():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    address, keys = "http://{}:{}".format(*server.get_host_and_port()), ("test", "test")
    boto3.Session(*keys, region_name="us-east-1").client("s3", endpoint_url=address).create_bucket(Bucket="shared")
    yield {
        "FIRSTDAY_STORAGE": "s3://shared/firstday",
        "AWS_ENDPOINT_URL": address,
        "AWS_ACCESS_KEY_ID": keys[0],
        "AWS_SECRET_ACCESS_KEY": keys[1],
    }
    server.stop()


def test_two_workers_with_different_homes_share_an_upload_a_model_and_an_analysis(
    new_instance, postgres, redis, bucket
):
    shared = {"DATABASE_URL": f"{postgres.url}/postgres", "REDIS_URL": redis.url, "OMP_NUM_THREADS": "1", **bucket}
    office, *machines = (new_instance(**shared) for _ in range(3))
    labelled = [row for row in demo_entities() if not row.get("homograph")][:6]
    for what, rows in {"posts": demo_rows("posts"), "entities": labelled}.items():
        office.run(f"import_{what}", write_jsonl(office.folder / "rows.jsonl", rows), "--project=news")
    office.run("train", "--project=news")
    office.python("Job.objects.filter(state='queued').delete(); ModelVersion.objects.update(active=True)")
    workers = [machine.start("worker") for machine in machines]
    wait_until(lambda: office.run("health", check=False).stdout.count("long") == 2, what="both workers")

    words = sorted({word.lower() for post in demo_rows("posts") for word in post["text"].split() if word.isalpha()})
    write_jsonl(office.folder / "names.jsonl", [{"name": word} for word in words if len(word) > 7][:100])
    office.python(UPLOAD)
    by_worker = wait_until(lambda: postgres.execute(FINISHED), 300, "the analysis")

    assert {int(name.rpartition(":")[2]) for name in by_worker} == {worker.pid for worker in workers}
    assert sum(by_worker.values()) >= 100
    assert postgres.execute("SELECT count(*) FROM learning_prediction WHERE version_id = 1") == 106
    assert postgres.execute("SELECT count(*) FROM jobs_job WHERE parent_id IS NOT NULL") == 0
    assert not [path for one in (office, *machines) for path in one.folder.glob("home/files/*")]
