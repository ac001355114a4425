"""Conditions that leave a database's planner no room for a guess that costs minutes on a large project."""

from django.db.models import Exists, F, Model
from django.db.models.lookups import Exact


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
