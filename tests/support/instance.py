"""A whole Firstday in processes of its own, as an operator runs it."""

import itertools
import json
import os
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing
from pathlib import Path

import psutil
import psycopg2

from tests.support.programs import free_port, listens, wait_until

ROOT = Path(__file__).resolve().parents[2]
_numbers = itertools.count(1)


def _own_services():
    """On the PostgreSQL stack, a database and a Redis database that nothing else uses."""
    if "DATABASE_URL" not in os.environ:
        return {}
    number = next(_numbers)
    with closing(psycopg2.connect(os.environ["DATABASE_URL"])) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE instance{number}")
    servers = {name: os.environ[name].rpartition("/")[0] for name in ("DATABASE_URL", "REDIS_URL")}
    return {
        "DATABASE_URL": f"{servers['DATABASE_URL']}/instance{number}",
        "REDIS_URL": f"{servers['REDIS_URL']}/{number}",
    }


class Instance:
    def __init__(self, folder, **environment):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        services = {} if "DATABASE_URL" in environment else _own_services()
        self.environment = os.environ | {"FIRSTDAY_HOME": str(folder / "home")} | services | environment
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)  # Only the tests' own process needs it.
        self.program = [sys.executable, str(ROOT / "manage.py")]
        self.processes = []

    def run(self, *arguments, check=True):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.environment, cwd=self.folder, capture_output=True, text=True, timeout=3600
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def export(self, what, project, *options):
        lines = self.run("export", what, "--project", project, *options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def python(self, code):
        """Run `code` in Django's shell and return what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    def start(self, *arguments):
        self.log = self.folder / f"{len(self.processes)}.log"
        paths = [self.environment.get("PYTHONPATH"), str(ROOT)] if len(self.program) > 1 else []
        environment = self.environment | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        with self.log.open("w") as log:
            process = subprocess.Popen(
                [*self.program, *arguments], env=environment, cwd=self.folder, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def up(self, *arguments):
        process = self.start("up", "--port", "0", *arguments)
        wait_until(lambda: "Firstday is at" in self.log.read_text() or process.poll() is not None, what="the start")
        assert process.poll() is None, self.log.read_text()
        self.url = re.search(r"http://[\d.:]+", self.log.read_text())[0]
        assert self.request("GET", "/healthz")[0] == 200
        link = re.search(r"http://\S+/join/\S+", self.log.read_text())
        self.first_link = link and link[0]
        return process

    def serve(self):
        """The web server alone."""
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.start("web", "--bind", f"127.0.0.1:{port}")
        wait_until(lambda: listens(port), what="the web server")

    def wait_for_workers(self):
        wait_until(
            lambda: self.request("GET", "/healthz") == (200, {"database": True, "workers": True}), what="workers"
        )

    def start_job(self, project, token, path, body=None):
        """Returns a function that tells how the job stands, or {} while the server cannot."""
        root = f"/api/v1/projects/{project}/"
        status, job = self.request("POST", root + path, body or {}, token)
        assert status == 202, job

        def look():
            time.sleep(0.2)
            status, now = self.request("GET", f"{root}jobs/{job['id']}/", token=token)
            return now if status == 200 else {}

        return look

    def children(self, supervisor, word):
        """The processes under `supervisor` that have this word in their command."""
        family = psutil.Process(supervisor.pid).children(recursive=True)
        return [child for child in family if child.status() != psutil.STATUS_ZOMBIE and word in child.cmdline()]

    def request(self, method, path, body=None, token=None):
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        data = None if body is None else json.dumps(body).encode()
        try:
            with urllib.request.urlopen(
                urllib.request.Request(self.url + path, data, headers, method=method), timeout=90
            ) as reply:
                content = reply.read().decode()
                return reply.status, json.loads(content) if content and "json" in reply.headers[
                    "Content-Type"
                ] else content
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def tokens(self, project, role, count, before=""):
        """API tokens of `count` new members. The code in `before` runs first."""
        return self.python(
            f"{before}\nfrom annotation.projects.tokens import create_token\n"
            f"for n in range({count}):\n"
            f"    user = User.objects.create(username=f'{role}{{n}}')\n"
            f"    Member.objects.create(project=Project.objects.get(slug={project!r}), user=user, role={role!r})\n"
            "    print(create_token(user, 'test'))"
        ).split()

    def stop(self):
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
