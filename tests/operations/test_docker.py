"""No Docker engine is needed: the compose file is validated, and its commands are run as plain processes."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest
import yaml

from tests.support.instance import ROOT
from tests.support.programs import free_port, require, wait_until
from tests.support.study import post, write_jsonl

pytestmark = pytest.mark.own_stack
DOCKERFILE = (ROOT / "docker" / "Dockerfile").read_text()


def configuration(**variables):
    with NamedTemporaryFile() as no_settings:  # in place of a developer's own docker/.env
        files = "--file", ROOT / "docker" / "compose.yaml", "--env-file", no_settings.name
        environment = {"PATH": os.environ["PATH"], **variables}
        return subprocess.run(
            [require("docker-compose"), *files, "config"], env=environment, capture_output=True, text=True
        )


@pytest.fixture(scope="module")
def services():
    done = configuration(POSTGRES_PASSWORD="test", FIRSTDAY_METRICS_TOKEN="scrape")
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def test_there_is_no_default_password_and_no_root_and_only_the_web_is_reachable(services):
    assert "Set POSTGRES_PASSWORD" in configuration().stderr
    assert re.findall("^USER (.+)", DOCKERFILE, re.MULTILINE) == ["10001"]
    assert [name for name, service in services.items() if "ports" in service] == ["web"]
    assert "127.0.0.1" in str(services["web"]["ports"])
    assert all(service["volumes"] and service["healthcheck"] for service in services.values())


def test_the_services_start_together_pass_their_checks_do_a_job_and_log_json(services, new_instance, postgres, redis):
    port = free_port()
    addresses = {
        "@postgres:5432": f"@127.0.0.1:{postgres.port}",
        "redis:6379": f"127.0.0.1:{redis.port}",
        "0.0.0.0:8000": f"127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{port}",
        '"5432"': f'"{postgres.port}"',
        '"6379"': f'"{redis.port}"',
    }
    text = re.sub("|".join(map(re.escape, addresses)), lambda found: addresses[found[0]], json.dumps(services))
    services, logs = json.loads(text), []
    postgres.create("firstday")
    instance = new_instance(
        **dict(re.findall(r"(FIRSTDAY_LOG_\w+)=(\w+)", DOCKERFILE)) | services["web"]["environment"]
    )
    instance.url, instance.environment["PATH"] = (
        f"http://127.0.0.1:{port}",
        f"{Path(sys.executable).parent}:{os.defpath}",
    )
    assert 'ENTRYPOINT ["firstday"]' in DOCKERFILE
    for service in services.values():
        if "build" in service:
            instance.start(*service["command"])
            logs.append(instance.log)

    def passes(check):
        return subprocess.run(check[1:], env=instance.environment, capture_output=True).returncode == 0

    for check in {tuple(service["healthcheck"]["test"]) for service in services.values()}:
        wait_until(lambda check=check: passes(check), what=check)
    instance.wait_for_workers()
    assert "scheduler" in instance.run("health").stdout
    assert "/join/" in instance.run("admin_link").stdout
    instance.run("import_posts", write_jsonl(instance.folder / "posts.jsonl", [post(1, "Hello")]), "--project=news")
    job = instance.start_job("news", instance.tokens("news", "admin", 1)[0], "removals/", {"author": "writer1"})
    wait_until(lambda: job()["result"].get("deleted") == 1, what="the job")

    metrics = instance.request("GET", "/metrics", token="scrape")[1]
    assert 'firstday_workers{queue="long"} 1.0' in metrics
    assert '_count{method="POST",route="/api/v1/projects/<slug:project>/removals/",status="202"} 1.0' in metrics
    lines = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
    assert {"kind": "remove_author", "state": "done"}.items() <= next(one for one in lines if "job" in one).items()
    assert {"route": "/healthz", "status": 200}.items() <= next(one for one in lines if "route" in one).items()
