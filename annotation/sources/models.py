from datetime import datetime

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.projects.models import Project


class Service(models.TextChoices):
    FEED = "feed", _("RSS or Atom feed")
    MASTODON = "mastodon", _("Mastodon")
    BLUESKY = "bluesky", _("Bluesky Jetstream")


class Health(models.TextChoices):
    NEW = "new", _("Not read yet")
    HEALTHY = "healthy", _("Healthy")
    BEHIND = "behind", _("Catching up")
    LIMITED = "rate_limited", _("Rate limited")
    FAILING = "failing", _("Failing")
    PAUSED = "paused", _("Paused")


_USUAL_SECONDS = {Service.FEED: 900, Service.MASTODON: 60, Service.BLUESKY: 30}


class Source(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="sources")
    service = models.CharField(_("service"), max_length=20, choices=Service)
    url = models.CharField(_("address"), max_length=2000)
    token = models.CharField(
        _("access token"),
        max_length=500,
        blank=True,
        validators=[RegexValidator(r"\A[!-~]+\Z", _("A token has no spaces and no letters outside ASCII."))],
        help_text=_("For a server that demands one. It is never shown again."),
    )
    words = models.CharField(
        _("keep only posts with one of these words"), max_length=2000, blank=True, help_text=_("Separated by commas.")
    )
    percent = models.PositiveSmallIntegerField(
        _("percentage of authors to keep"),
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("Thins out a stream that is too large."),
    )
    any_language = models.BooleanField(_("also keep posts marked as another language"), default=False)
    interval = models.PositiveIntegerField(
        _("seconds between polls"),
        null=True,
        blank=True,
        validators=[MinValueValidator(5), MaxValueValidator(86_400)],
        help_text=_("By default 900 for a feed, 60 for Mastodon and 30 for Bluesky."),
    )
    active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # The rest is kept by annotation.sources.polling. The cursor is committed together with the posts before it.
    cursor = models.JSONField(default=dict, editable=False)
    due_at = models.DateTimeField(default=timezone.now, editable=False)
    limited_until = models.DateTimeField(null=True, editable=False, help_text="The server asked us to wait until then.")
    succeeded_at = models.DateTimeField(null=True, editable=False)
    last_post_at = models.DateTimeField(null=True, editable=False, help_text="When a new post last arrived.")
    behind = models.BooleanField(default=False, editable=False)
    failures = models.PositiveIntegerField(default=0, editable=False, help_text="Failed polls in a row.")
    error = models.TextField(blank=True, editable=False)
    gap_at = models.DateTimeField(null=True, editable=False, help_text="When posts were last found to be out of reach.")
    added = models.PositiveBigIntegerField(default=0, editable=False)
    filtered = models.PositiveBigIntegerField(default=0, editable=False, help_text="Posts that the filters left out.")
    unreadable = models.PositiveBigIntegerField(default=0, editable=False)
    erased = models.PositiveBigIntegerField(default=0, editable=False, help_text="Posts deleted at the source.")
    unanalysed = models.BooleanField(default=False, editable=False)

    def __str__(self) -> str:
        return self.url

    @property
    def seconds_between_polls(self) -> int:
        return self.interval or _USUAL_SECONDS[Service(self.service)]

    @property
    def next_poll(self) -> datetime:
        return max(self.due_at, timezone.now())

    @property
    def health(self) -> Health:
        if not self.active:
            return Health.PAUSED
        if self.failures:
            return Health.FAILING
        if self.limited_until and self.limited_until > timezone.now():
            return Health.LIMITED
        if self.succeeded_at is None:
            return Health.NEW
        return Health.BEHIND if self.behind else Health.HEALTHY

    @property
    def looks_disabled(self) -> bool:
        """A Mastodon server that has turned a timeline off may show it as empty."""
        return self.service == Service.MASTODON and self.health == Health.HEALTHY and not self.cursor


class WatchedStatus(models.Model):
    """A stored Mastodon status that is looked for again, to learn whether it has been deleted."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="watched", db_index=False)
    status_id = models.TextField(help_text="Its id on the server that is polled.")
    follows = models.TextField(blank=True, help_text="The id before it in the timeline.")
    uri = models.TextField()
    seen_at = models.DateTimeField()
    due_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "watched statuses"
        constraints = [models.UniqueConstraint(fields=["source", "status_id"], name="one_watch_per_status")]
        indexes = [models.Index(fields=["source", "due_at", "id"])]
