"""The time of every page and API route that can be read, found from the URL patterns."""

import time

from benchmarks.labeling.firstday import Account
from benchmarks.labeling.load import Figures, milliseconds
from benchmarks.labeling.workload import SLUG, name_of
from tests.support.instance import Instance
from tests.support.programs import wait_until

_REPEATS, _SECONDS_A_PATH = 20, 3
_ROUTES = "from tests.support.routes import *; print(*(fill(r, project={slug!r}, **{ids}) for r in project_routes()))"
_IDS = {"campaign": 1, "item": 1, "entity": 1, "job": 1, "teammate": 1, "extension": "csv"}
_PAGES = f"/p/{SLUG}/"
# What the routes' plain addresses leave out: filters, other orders and far pages.
_VARIANTS = [
    "/projects/",
    "/account/",
    *(f"{_PAGES}entities/?sort={order}" for order in ("name", "burst", "score")),
    *(
        f"{_PAGES}entities/?{query}"
        for query in (f"q={name_of(1234)}", "status=emerging", "type=VideoGame", "page=100")
    ),
    *(f"{_PAGES}campaigns/1/?show={items}" for items in ("ruling", "doubted", "settled", "unsettled", "gold")),
    f"{_PAGES}radar/?period=all",
    f"/api/v1/projects/{SLUG}/posts/?q=election",
]


def time_path(account: Account, path: str) -> Figures | None:
    """None for a route that has nothing to show here. The first request warms up, unless it is the only one."""
    waits: list[float] = []
    while len(waits) <= _REPEATS and sum(waits) < _SECONDS_A_PATH:
        start = time.perf_counter()
        if account.get(account.root + path, allow_redirects=False).status_code != 200:
            return None
        waits.append(time.perf_counter() - start)
    return milliseconds(waits[1:] or waits)


def time_pages(instance: Instance) -> dict[str, Figures]:
    """By path, the slowest first. Exports are timed as commands."""
    routes = instance.python(_ROUTES.format(slug=SLUG, ids=_IDS)).split()
    admin, annotator = Account(instance.url, "admin"), Account(instance.url, "annotator0")
    wait_until(lambda: "<progress" not in admin.send_to("GET", f"{_PAGES}campaigns/1/report/").text, 600, "the report")
    visits = {path: (admin, path) for path in [*routes, *_VARIANTS] if "/export" not in path}
    for path in ("", "campaigns/1/label/", "entities/", "entities/1/", "radar/"):
        visits[f"{_PAGES}{path} (annotator)"] = annotator, _PAGES + path
    timed = {name: figures for name, visit in visits.items() if (figures := time_path(*visit))}
    return dict(sorted(timed.items(), key=lambda entry: -entry[1]["p95_ms"]))
