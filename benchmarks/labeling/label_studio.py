"""Label Studio on PostgreSQL, under gunicorn with two workers."""

import random
import secrets
import subprocess
import time
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.labeling.load import Browser, Figures, alone_then_together
from benchmarks.labeling.peers import bare_environment, installed, served
from benchmarks.labeling.workload import ANNOTATORS, OVERLAP, one_post_each
from tests.support.servers import Postgres

_TASKS_A_REQUEST = 10_000
_LAYOUT = """<View>
  <Text name="post" value="$text"/>
  <Choices name="answer" toName="post"><Choice value="emerging"/><Choice value="not_emerging"/></Choices>
</View>"""
# Unless both Sentry variables are set and empty, it reports to its makers.
_OFFLINE = {
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}


class Account(Browser):
    def __init__(self, root: str, project: int = 0) -> None:
        super().__init__(root)
        self.project = project
        self.submit("/user/signup/", email=f"{secrets.token_hex(6)}@example.test", password=secrets.token_urlsafe())

    def cycle(self) -> None:
        task = self.send_to("POST", f"/api/dm/actions?id=next_task&project={self.project}", json={}).json()["id"]
        value = {"choices": [random.choice(["emerging", "not_emerging"])]}
        result = [{"type": "choices", "from_name": "answer", "to_name": "post", "value": value}]
        path = f"/api/tasks/{task}/annotations?project={self.project}"
        self.send_to("POST", path, json={"result": result, "lead_time": 2})


def _import(admin: Account, project: int, items: int) -> float:
    """Items a second."""
    tasks = ({"data": post} for post in one_post_each(items))
    bodies = [orjson.dumps(list(islice(tasks, _TASKS_A_REQUEST))) for _ in range(0, items, _TASKS_A_REQUEST)]
    start = time.perf_counter()
    for body in bodies:
        admin.send_to(
            "POST", f"/api/projects/{project}/import", data=body, headers={"Content-Type": "application/json"}
        )
    return round(items / (time.perf_counter() - start))


def measure(items: int, seconds: float, home: Path, postgres: Postgres) -> Figures:
    venv, database = installed("label-studio", "label-studio==1.23.2"), f"label_studio_{items}"
    package = next(venv.glob("lib/*/site-packages/label_studio"))
    postgres.create(database)
    settings = _OFFLINE | {
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "DEBUG": "false",
        "LOG_LEVEL": "WARNING",
        "BASE_DATA_DIR": str(home),
        "DJANGO_DB": "default",
        "POSTGRE_HOST": "127.0.0.1",
        "POSTGRE_PORT": str(postgres.port),
        "POSTGRE_USER": "firstday",
        "POSTGRE_NAME": database,
    }
    migrate = [f"{venv}/bin/python", f"{package}/manage.py", "migrate"]
    subprocess.run(migrate, env=bare_environment(home, settings), cwd=home, check=True, capture_output=True)
    application = "--workers=2", f"--pythonpath={package}", "core.wsgi:application"
    with served(venv, home, settings, "/user/login/", *application) as root:
        admin = Account(root)
        fields = {"title": "Study", "label_config": _LAYOUT, "maximum_annotations": OVERLAP}
        project = admin.send_to("POST", "/api/projects/", json=fields).json()["id"]
        imported = _import(admin, project, items)
        postgres.execute("VACUUM ANALYZE", database)
        team = [Account(root, project) for _ in range(ANNOTATORS)]
        return alone_then_together(team, seconds) | {"imported_per_second": imported}
