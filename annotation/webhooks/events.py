"""Announcing what happened. A message is stored in the caller's transaction, so it is sent only if that commits."""

from collections.abc import Callable, Iterable
from typing import Any

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from annotation.prepared import prepared
from annotation.projects.models import Project
from annotation.webhooks.models import Delivery, EventName, Webhook

Payload = dict[str, Any]


@prepared
def _active(project: int) -> QuerySet[Any, Any]:
    return Webhook.objects.filter(project=project, active=True).values_list("pk", "events")


def emit(project: Project, event: str, payload: Payload | Callable[[], Payload]) -> None:
    """Without a webhook for the event this costs one query, and a payload function is never called."""
    name = EventName(event)
    if listeners := [webhook for webhook, events in _active(project.pk) if name in events]:
        store_message(project, listeners, name, payload() if callable(payload) else payload)


def store_message(project: Project, webhooks: Iterable[int], event: str, payload: Payload) -> list[Delivery]:
    message = {"type": event, "timestamp": timezone.now(), "project": project.slug, "data": payload}
    body = orjson.dumps(message, option=orjson.OPT_UTC_Z | orjson.OPT_OMIT_MICROSECONDS).decode()
    return Delivery.objects.bulk_create(Delivery(webhook_id=webhook, event=event, body=body) for webhook in webhooks)
