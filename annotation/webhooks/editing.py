"""What an admin does with webhooks."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import ConflictError
from annotation.outbound import check_url
from annotation.projects.models import Action, Member, record
from annotation.webhooks.events import store_message
from annotation.webhooks.models import Delivery, DeliveryState, Webhook


@transaction.atomic
def add_webhook(admin: Member, url: str, events: list[str], active: bool = True) -> Webhook:
    check_url(url)
    webhook = admin.project.webhooks.create(url=url, events=sorted(set(events)), active=active)
    record(admin.project, admin.user, Action.WEBHOOK_CHANGED, webhook, change="added")
    return webhook


@transaction.atomic
def change_webhook(admin: Member, webhook: Webhook, **values: Any) -> Webhook:
    if values.get("url", webhook.url) != webhook.url:
        check_url(values["url"])
    if "events" in values:
        values["events"] = sorted(set(values["events"]))
    changed = [field for field, value in values.items() if getattr(webhook, field) != value]
    _wake(webhook, **values)
    if changed:
        record(admin.project, admin.user, Action.WEBHOOK_CHANGED, webhook, changed=", ".join(changed))
    return webhook


@transaction.atomic
def remove_webhook(admin: Member, webhook: Webhook) -> None:
    record(admin.project, admin.user, Action.WEBHOOK_CHANGED, webhook, change="removed")
    webhook.delete()


def _wake(webhook: Webhook, **values: Any) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(resting_until=timezone.now(), **values)
    webhook.refresh_from_db()


def _wake_to_send(webhook: Webhook) -> None:
    if not webhook.active:
        raise ConflictError(_("The webhook is paused."), "paused")
    _wake(webhook)


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    _wake_to_send(webhook)
    return store_message(webhook.project, [webhook.pk], "ping", {})[0]


@transaction.atomic
def send_again(delivery: Delivery) -> Delivery:
    _wake_to_send(delivery.webhook)
    delivery.state = DeliveryState.WAITING
    delivery.queued_at = delivery.due_at = timezone.now()
    delivery.save(update_fields=["state", "queued_at", "due_at"])
    return delivery
