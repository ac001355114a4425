import base64
import secrets
import uuid
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.projects.models import Project

SECRET_PREFIX = "whsec_"


class EventName(models.TextChoices):
    ENTITY_EMERGED = "entity.emerged", _("Entity emerged")
    VERDICT_REACHED = "verdict.reached", _("Verdict reached")
    MODEL_PROMOTED = "model.promoted", _("Model promoted")


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


class Webhook(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="webhooks")
    url = models.CharField(_("address"), max_length=2000)
    events = models.JSONField(_("events"), default=list)
    secret = models.CharField(max_length=100, default=new_secret, editable=False)
    active = models.BooleanField(default=True, help_text="While this is false, events are not collected for it.")
    failures = models.PositiveIntegerField(default=0, editable=False, help_text="Failed attempts in a row.")
    # A receiver that is down is left alone until then, however many messages wait for it.
    resting_until = models.DateTimeField(default=timezone.now, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        """The host alone: the rest of such an address is often a secret."""
        return urlsplit(self.url).netloc


class DeliveryState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    DELIVERED = "delivered", _("Delivered")
    FAILED = "failed", _("Failed")


class Delivery(models.Model):
    """One message for one webhook, with the outcome of the latest attempt."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    key = models.UUIDField(default=uuid.uuid4, editable=False, help_text="Sent as webhook-id with every attempt.")
    event = models.CharField(max_length=30)
    body = models.TextField()
    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    status = models.PositiveSmallIntegerField(null=True, help_text="The receiver's HTTP status.")
    error = models.TextField(blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    attempted_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [models.Index(fields=["webhook", "state", "due_at"]), models.Index(fields=["webhook", "queued_at"])]
