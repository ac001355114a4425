"""Leaving a database's planner no room for a guess that costs minutes on a large project."""

import json
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, F, Model, QuerySet
from django.db.models.lookups import Exact

from annotation.statements import execute

_FEW, _MANY = 50, 1000


def make_known(rows: QuerySet[Any]) -> None:
    """Call after adding to `rows`, which are all of one project's, campaign's or snapshot's.

    PostgreSQL renews its statistics when a tenth of a table has changed. Until then it takes a new owner to have no
    rows, and any of its indexes to be as good as another.
    """

    def renew_statistics() -> None:
        expected = json.loads(rows.order_by().explain(format="json"))[0]["Plan"]["Plan Rows"]
        if expected < _FEW and rows.order_by()[_MANY:].exists():
            execute(f"ANALYZE (SKIP_LOCKED) {rows.model._meta.db_table}")

    if connection.vendor == "postgresql":
        transaction.on_commit(renew_statistics, robust=True)


def belonging_to(project: Model, path: str = "project") -> Exact:
    """A filter on the project that no index can serve, for a query that has a far narrower way in.

    SQLite takes any key to select about ten rows, so it would walk through all of the project's instead.
    """
    return Exact(F(path) + 0, project.pk)


class Probe(Exists):
    """As Exists, but looked up row by row.

    PostgreSQL would read the whole subquery first, or make a join of it and expect that to leave a single row.
    """

    template = "COALESCE((%(subquery)s) IS NOT NULL, FALSE)"
