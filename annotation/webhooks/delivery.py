"""Sending stored messages, signed as the Standard Webhooks specification describes. Delivery is at least once."""

import base64
import hmac
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation import outbound
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import enqueue
from annotation.jobs.running import Run
from annotation.webhooks.models import SECRET_PREFIX, Delivery, DeliveryState, Webhook

TRIED_FOR = timedelta(days=3)
LOGGED_FOR = timedelta(days=30)
_FIRST_WAIT, _LONGEST_WAIT = 10, 3600
# One message that the receiver always refuses must not hold the others up for long.
_LONGEST_REST = 300
_REPLY_SECONDS = 10
# All sources and webhooks share one worker, so a long backlog is sent in turns.
_TURN_SECONDS = 3


def _due(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    return deliveries.filter(state=DeliveryState.WAITING, due_at__lte=timezone.now())


def _ready(webhooks: QuerySet[Webhook]) -> QuerySet[Webhook]:
    return webhooks.filter(active=True, resting_until__lte=timezone.now())


def enqueue_due() -> None:
    has_mail = Exists(_due(Delivery.objects.filter(webhook=OuterRef("pk"))))
    for webhook in _ready(Webhook.objects.filter(has_mail)).select_related("project"):
        enqueue(webhook.project, JobKind.DELIVER_WEBHOOKS, webhook=webhook.pk)


def signed_headers(secret: str, key: str, timestamp: int, body: bytes) -> dict[str, str]:
    signed = f"{key}.{timestamp}.".encode() + body
    digest = hmac.digest(base64.b64decode(secret.removeprefix(SECRET_PREFIX)), signed, "sha256")
    return {
        "Content-Type": "application/json",
        "webhook-id": key,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": f"v1,{base64.b64encode(digest).decode()}",
    }


def deliver(run: Run) -> dict[str, Any]:
    end, delivered = time.monotonic() + _TURN_SECONDS, 0
    webhooks = run.project.webhooks.filter(pk=run.params["webhook"])
    log = Delivery.objects.filter(webhook=run.params["webhook"])
    while time.monotonic() < end and (webhook := _ready(webhooks).first()):
        run.progress(0)
        if not (delivery := _due(log).order_by("due_at", "pk").first()):
            break
        delivered += _attempt(webhook, delivery)
    log.filter(state=DeliveryState.WAITING, queued_at__lt=timezone.now() - TRIED_FOR).update(state=DeliveryState.FAILED)
    log.filter(queued_at__lt=timezone.now() - LOGGED_FOR).delete()
    return {"delivered": delivered}


def _attempt(webhook: Webhook, delivery: Delivery) -> bool:
    body, status, failure = delivery.body.encode(), None, None
    headers = signed_headers(webhook.secret, str(delivery.key), int(time.time()), body)
    try:
        reply = outbound.post(webhook.url, body, headers=headers, seconds=_REPLY_SECONDS)
        status = reply.status
        reply.check()
    except outbound.OutboundError as error:
        failure = error
    now, attempts = timezone.now(), delivery.attempts + 1
    outcome = {"attempts": attempts, "attempted_at": now, "status": status, "error": str(failure or "")}
    receiver = Webhook.objects.filter(pk=webhook.pk)
    with transaction.atomic():
        if failure:
            rest = max(outbound.backoff(webhook.failures + 1, _FIRST_WAIT, _LONGEST_REST), failure.retry_after or 0)
            receiver.update(failures=webhook.failures + 1, resting_until=now + timedelta(seconds=rest))
            outcome["due_at"] = now + timedelta(seconds=outbound.backoff(attempts, _FIRST_WAIT, _LONGEST_WAIT))
        else:
            receiver.exclude(failures=0).update(failures=0)
            outcome["state"] = DeliveryState.DELIVERED
        Delivery.objects.filter(pk=delivery.pk).update(**outcome)
    return failure is None
