"""What an export covers. Rows are read in batches, so memory stays flat and no transaction stays open."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Min, QuerySet

from annotation.entities.sheets import open_to
from annotation.labeling.labels import items_about
from annotation.labeling.models import Answer
from annotation.projects.models import Member, Project, User

Row = dict[str, Any]

BATCH = 2000


@dataclass(frozen=True)
class Scope:
    project: Project
    viewer: Member | None = None  # a command has none, and hides nothing
    names: bool = False  # usernames instead of pseudonyms
    history: bool = False  # every revision of an answer
    ids_only: bool = False
    validation_from: date | None = None
    test_from: date | None = None

    def withheld_items(self, entities: Collection[int] | None = None) -> QuerySet[Any]:
        """A reviewer who labels too must not learn from a download what they can still answer."""
        items = items_about(self.project, entities)
        return open_to(self.viewer, items) if self.viewer else items.none()

    def annotators(self) -> dict[int, str]:
        """By user key. Pseudonyms are numbered by first answer, so they are the same in every export."""
        firsts = (
            Answer.objects.filter(item__campaign__project=self.project).values_list("user").annotate(first=Min("pk"))
        )
        numbers = {user: number for number, (user, _) in enumerate(firsts.order_by("first"), 1)}
        people = User.objects.filter(pk__in=numbers)
        if self.names:
            return {user.pk: user.username for user in people}
        return {user.pk: f"{'simulated' if user.simulated else 'annotator'}-{numbers[user.pk]}" for user in people}


def in_batches(rows: QuerySet, key: Callable[[Any], int], size: int = BATCH) -> Iterator[list[Any]]:
    after = 0
    while batch := list(rows.filter(pk__gt=after).order_by("pk")[:size]):
        yield batch
        after = key(batch[-1])


def stamp(stored_time: str) -> str:
    """Both databases give a UTC time, cast to text, as "2023-07-01 09:30:00" and then any fraction and zone."""
    return f"{stored_time[:10]}T{stored_time[11:19]}Z"
