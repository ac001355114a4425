from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Entity, Post
from annotation.errors import ConflictError
from annotation.prepared import prepared
from annotation.projects.models import Project, User
from annotation.statements import pipelined

LABEL_LIMIT = 600


class KindName(models.TextChoices):
    """The questions. Each has a module in annotation.labeling.kinds."""

    EMERGING = "emerging", _("Emerging or not")
    FIRST_DAY = "first_day", _("First day")
    TYPE = "type", _("Type")
    POST = "post", _("Single posts")
    NOTABILITY = "notability", _("Notability")


class Preset(models.TextChoices):
    ASSISTED = "assisted", _("Assisted")
    AKASAKI = "akasaki", _("Akasaki 2021")
    SOLO = "solo", _("Solo")


class Aggregation(models.TextChoices):
    MAJORITY = "majority", _("Majority vote")
    DAWID_SKENE = "dawid_skene", _("Dawid-Skene")


class Strategy(models.TextChoices):
    """Each has a function in modeling.sampling.strategies."""

    MIXED = "mixed", _("Most to learn from")
    MARGIN = "margin", _("Most uncertain")
    EMERGING = "emerging", _("Likeliest emerging")
    RANDOM = "random", _("Random")


class CampaignState(models.TextChoices):
    OPEN = "open", _("Open")
    PAUSED = "paused", _("Paused")
    CLOSED = "closed", _("Closed")


class Campaign(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="campaigns")
    name = models.CharField(_("name"), max_length=200)
    kind = models.CharField(_("question"), max_length=20, choices=KindName)
    preset = models.CharField(_("preset"), max_length=20, choices=Preset, default=Preset.ASSISTED)
    state = models.CharField(max_length=10, choices=CampaignState, default=CampaignState.OPEN)
    overlap = models.PositiveSmallIntegerField(
        _("answers per item"), validators=[MinValueValidator(1), MaxValueValidator(20)]
    )
    audit_share = models.FloatField(_("audit share"), validators=[MinValueValidator(0), MaxValueValidator(1)])
    aggregation = models.CharField(_("verdicts by"), max_length=20, choices=Aggregation, default=Aggregation.MAJORITY)
    strategy = models.CharField(_("order of the items"), max_length=20, choices=Strategy, default=Strategy.RANDOM)
    adaptive = models.BooleanField(default=False, help_text="Ask two people, and the others only if those differ.")
    desk = models.BooleanField(default=False, help_text="Holds the rulings made on the radar and in bulk review.")
    drop_disputed = models.BooleanField(default=False, help_text="An item with no majority is dropped.")
    held_out = models.BooleanField(default=False, help_text="No model trains on its entities.")
    posts_per_entity = models.PositiveSmallIntegerField(
        _("posts per entity"), default=5, validators=[MinValueValidator(1), MaxValueValidator(100)]
    )
    seed = models.PositiveIntegerField(_("seed"), default=0)
    quota = models.PositiveIntegerField(
        null=True, blank=True, help_text="A drawn test set replaces rejected entities, up to this many per coarse type."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    frozen_report = models.JSONField(null=True, blank=True, editable=False)
    answers_hash = models.CharField(max_length=64, blank=True, editable=False)
    guideline_version: int  # The newest. It is read with the lock.

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("labeling:campaign", args=[self.project.slug, self.pk])

    def lock(self) -> None:
        """Every write to a campaign's queue, answers or verdicts takes this lock first, so none of them can race."""
        self._take_lock()
        Progress.objects.filter(campaign=self).delete()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A transaction under the lock, for a write that keeps the campaign's `Progress` right by itself."""
        with transaction.atomic(), pipelined():
            self._take_lock()
            yield

    def _take_lock(self) -> None:
        ((self.state, self.overlap, self.guideline_version),) = _locked(self.pk)

    def first_wanted(self, audit: bool) -> int:
        """How many people a new item goes to. Audit items always get the full overlap."""
        return 2 if self.adaptive and not audit else self.overlap

    def lock_unless_closed(self) -> None:
        self.lock()
        if self.state == CampaignState.CLOSED:
            raise ConflictError(str(_("The campaign is closed.")), "closed")


@prepared
def _locked(campaign: int) -> models.QuerySet[Any, Any]:
    newest = Guideline.objects.filter(campaign=campaign).order_by("-version").values("version")[:1]
    row = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign)
    return row.values_list("state", "overlap", models.Subquery(newest))


class Progress(models.Model):
    """Totals over a campaign's regular items, since counting a million is slow. See annotation.labeling.progress."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    items = models.BigIntegerField(default=0)
    answers = models.BigIntegerField(default=0)
    answers_wanted = models.BigIntegerField(default=0)
    settled = models.BigIntegerField(default=0)
    awaiting_ruling = models.BigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "progress"


class Guideline(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(_("guideline"), max_length=100_000)
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "version"], name="one_guideline_version")]


class Purpose(models.TextChoices):
    """Gold items (practice and check) go to everyone, get no verdict and stay out of kappa."""

    REGULAR = "regular", _("Regular")
    PRACTICE = "practice", _("Practice")
    CHECK = "check", _("Hidden check")


class Outcome(models.TextChoices):
    PENDING = "pending", _("In progress")
    SETTLED = "settled", _("Settled")
    DISPUTED = "disputed", _("In dispute")
    DROPPED = "dropped", _("Dropped")


class Basis(models.TextChoices):
    MAJORITY = "majority", _("Majority vote")
    DAWID_SKENE = "dawid_skene", _("Dawid-Skene")
    RULING = "ruling", _("Ruling")


class Item(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items", db_index=False)
    entity = models.ForeignKey(Entity, models.RESTRICT, related_name="items")
    post = models.ForeignKey(Post, models.RESTRICT, null=True, blank=True, related_name="+", db_index=False)
    position = models.PositiveIntegerField(
        help_text="The queue's order: a seeded shuffle, until picked items trade places."
    )
    # An item is blind (audit), or placed by the campaign's strategy (picked), or assisted and as random as the audit.
    audit = models.BooleanField(default=False)
    picked = models.BooleanField(default=False)
    purpose = models.CharField(max_length=10, choices=Purpose, default=Purpose.REGULAR)
    gold = models.TextField(blank=True)
    gold_note = models.TextField(blank=True, help_text="Shown with the feedback on a practice item.")
    # Both are set when the item is first served.
    shown = models.JSONField(null=True, blank=True, help_text="The posts, their order and the suggestions.")
    model_label = models.TextField(blank=True, help_text="What the model proposed, even if hidden.")
    # The rest is derived from answers and rulings by annotation.labeling.verdicts.
    open = models.BooleanField(default=True, help_text="It still takes answers.")
    wanted = models.PositiveSmallIntegerField(
        default=1, help_text="The overlap, or 2 while an adaptive item's answers agree."
    )
    second_round = models.BooleanField(default=False, help_text="Its assessors differed, and are asked again.")
    answer_count = models.PositiveIntegerField(default=0)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.PENDING)
    verdict = models.TextField(blank=True)
    basis = models.CharField(max_length=20, choices=Basis, blank=True)
    confidence = models.FloatField(null=True, blank=True)
    settled_at = models.DateTimeField(null=True, blank=True)
    flagged = models.BooleanField(default=False, help_text="Someone asked for the adjudicator since the last ruling.")

    class Meta:
        indexes = [
            models.Index(fields=["post"], condition=models.Q(post__isnull=False), name="item_post"),
            models.Index(fields=["campaign", "id"]),
            models.Index(fields=["campaign", "position"]),
            models.Index(fields=["campaign", "settled_at"]),
            models.Index(fields=["campaign", "purpose", "position"], condition=models.Q(open=True), name="item_queue"),
            models.Index(
                fields=["campaign", "purpose", "outcome", "flagged", "answer_count", "wanted"], name="item_progress"
            ),
        ]

    def __str__(self) -> str:
        return f"Item {self.pk}"


class FrozenMention(models.Model):
    """A first-day item's timeline as first served. It can be far too long for `Item.shown`."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="timeline", db_index=False)
    post = models.ForeignKey(Post, models.RESTRICT, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["item", "created_at", "post"])]


class Seat(models.Model):
    """A person's place in a campaign's queue."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    user = models.ForeignKey(User, models.CASCADE, related_name="seats")
    cursor = models.PositiveIntegerField(default=0, help_text="No item before this position is left for them.")
    served = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat")]


class Lease(models.Model):
    """One of an item's places, held for a person until they answer or it expires."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="leases")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_lease")]


class Move(models.TextChoices):
    ANSWER = "answer", _("Answer")
    SKIP = "skip", _("Skip")
    UNDO = "undo", _("Undo")


class SkipReason(models.TextChoices):
    UNSURE = "unsure", _("I cannot tell")
    LANGUAGE = "language", _("I cannot read the posts")
    UNRELATED = "unrelated", _("The posts are about something else")
    SENSITIVE = "sensitive", _("The posts are upsetting")


class Answer(models.Model):
    """One revision of one person's reply. Rows are only ever added."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="answers", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="answers", db_index=False)
    revision = models.PositiveIntegerField()
    key = models.CharField(max_length=64, help_text="Chosen by the client, so that sending again writes nothing.")
    move = models.CharField(max_length=10, choices=Move, default=Move.ANSWER)
    label = models.TextField(blank=True)
    marked = models.JSONField(default=list, blank=True, help_text="Keys of the posts marked as emerging contexts.")
    skip_reason = models.CharField(max_length=20, choices=SkipReason, blank=True)
    note = models.TextField(blank=True)
    flag = models.BooleanField(default=False)
    late = models.BooleanField(default=False, help_text="The item was full or ruled on, or the campaign closed.")
    shown = models.JSONField(default=dict, blank=True)
    suggestion = models.TextField(blank=True, help_text="The best suggestion that was shown.")
    guideline_version = models.PositiveIntegerField()
    seconds = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "key"], name="one_answer_per_key"),
            models.UniqueConstraint(fields=["item", "user", "revision"], name="one_answer_per_revision"),
        ]


class Standing(models.TextChoices):
    COUNTED = "counted", _("Counted")
    LATE = "late", _("Kept, but too late to count")
    SKIPPED = "skipped", _("Skipped")
    UNDONE = "undone", _("Undone")
    RECUSED = "recused", _("Saw the other answers")


class Assignment(models.Model):
    """Where one person stands on one item: the summary of their revisions.

    Kappa counts `independent` for the regular items, tiebreaks aside; a gold item's accuracy is judged on it too.
    """

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="assignments", db_index=False)
    standing = models.CharField(max_length=10, choices=Standing)
    latest = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="+", db_index=False)
    # The last counted revision before any feedback, ruling or sight of the others' answers.
    independent = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="+", db_index=False)
    second = models.ForeignKey(
        Answer, models.CASCADE, null=True, related_name="+", db_index=False, help_text="In a second round."
    )
    tiebreak = models.BooleanField(default=False, help_text="Asked for only because the first two people differed.")
    informed = models.BooleanField(default=False, help_text="Later revisions are no longer independent.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_assignment")]
        indexes = [models.Index(fields=["campaign", "user", "latest", "standing"])]


class Ruling(models.Model):
    """An adjudicator's decision. The latest one is the verdict; an empty label drops the item."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="rulings")
    user = models.ForeignKey(User, models.PROTECT)
    label = models.TextField(blank=True)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
