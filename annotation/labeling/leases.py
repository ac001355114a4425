"""Holding and freeing an item's places. Callers hold the campaign's lock."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from annotation.labeling.models import Item, Lease
from annotation.projects.models import User
from annotation.statements import write

_TABLE = Lease._meta.db_table
# A lease is written again once this share of its time has passed, rather than with every answer.
_RENEWED_AFTER = 0.03


def _length() -> timedelta:
    return timedelta(minutes=settings.LEASE_MINUTES)


def is_fresh(end: datetime | None) -> bool:
    return end is not None and end > timezone.now() + _length() * (1 - _RENEWED_AFTER)


def hold(user: User, items: Collection[int]) -> None:
    end = timezone.now() + _length()
    if items:
        write(
            f"INSERT INTO {_TABLE} (item_id, user_id, expires_at) VALUES {', '.join(['(%s, %s, %s)'] * len(items))}"
            " ON CONFLICT (item_id, user_id) DO UPDATE SET expires_at = excluded.expires_at",
            *(value for item in items for value in (item, user.pk, end)),
        )


def release(user: User, items: Collection[int]) -> None:
    for item in items:
        write(f"DELETE FROM {_TABLE} WHERE item_id = %s AND user_id = %s", item, user.pk)


def release_all(item: Item) -> None:
    write(f"DELETE FROM {_TABLE} WHERE item_id = %s", item.pk)
