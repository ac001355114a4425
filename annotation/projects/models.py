from django.contrib.auth.models import AbstractUser
from django.core.validators import MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    simulated = models.BooleanField(default=False, help_text="The demo's annotators, whose answers are generated.")


class Language(models.TextChoices):
    ENGLISH = "en", _("English")
    JAPANESE = "ja", _("Japanese")


class Family(models.TextChoices):
    DEFAULT = "default", _("Firstday's models")
    PAPER = "paper", _("Akasaki et al. (2021)")


class Project(models.Model):
    slug = models.SlugField(
        _("short name"), unique=True, help_text=_("Used in addresses and commands: letters, digits and hyphens.")
    )
    name = models.CharField(_("name"), max_length=200)
    language = models.CharField(_("language of the posts"), max_length=2, choices=Language, default=Language.ENGLISH)
    burst_posts = models.PositiveIntegerField(
        _("burst threshold"),
        default=10,
        validators=[MinValueValidator(1)],
        help_text=_("A name bursts on the first UTC day on which it is in more than this many posts."),
    )
    discovering = models.BooleanField(_("look for new names in the stream"), default=False)
    discovery_posts = models.PositiveIntegerField(
        _("discovery threshold"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text=_("A new name needs more posts than this in a day. Leave empty to follow the stream's volume."),
    )
    family = models.CharField(
        _("models to train"),
        max_length=20,
        choices=Family,
        default=Family.DEFAULT,
        help_text=_("The paper's models need labels or a knowledge base, and take over at the next training."),
    )
    retrain_after = models.PositiveIntegerField(
        _("train again after this many new verdicts"), default=25, help_text=_("With 0, only you start a training.")
    )
    training_end = models.DateField(
        _("training end date"), null=True, blank=True, help_text=_("No model learns from posts after this day.")
    )
    # Raised by every change to names or mentions; see annotation.corpus.scanning.
    index_revision = models.PositiveBigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    def lock(self) -> None:
        """Hold the project until the transaction ends. Rows that refer to it can still be written."""
        Project.objects.select_for_update(no_key=True).filter(pk=self.pk).exists()


class Role(models.TextChoices):
    """Each role may do all that the ones above it may."""

    ANNOTATOR = "annotator", _("Annotator")
    ADJUDICATOR = "adjudicator", _("Adjudicator")
    ADMIN = "admin", _("Admin")


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(_("role"), max_length=20, choices=Role)
    active = models.BooleanField(default=True)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"

    def has_role(self, role: str) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_admin(self) -> bool:
        return self.has_role(Role.ADMIN)

    @property
    def is_reviewer(self) -> bool:
        """May see everyone's answers."""
        return self.has_role(Role.ADJUDICATOR)


class Invitation(models.Model):
    """A link that works once. Without a project it creates the instance's first admin."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, blank=True, related_name="invitations")
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.ANNOTATOR)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(_("who it is for"), max_length=200, blank=True)
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Action(models.TextChoices):
    PROJECT_CREATED = "project_created", _("Project created")
    PROJECT_CHANGED = "project_changed", _("Settings changed")
    INVITED = "invited", _("Invitation created")
    INVITATION_REVOKED = "invitation_revoked", _("Invitation revoked")
    JOINED = "joined", _("Member joined")
    MEMBER_CHANGED = "member_changed", _("Member changed")
    IMPORTED = "imported", _("File imported")
    TYPE_ADDED = "type_added", _("Type saved")
    ENTITY_ADDED = "entity_added", _("Entity added")
    ENTITY_CHANGED = "entity_changed", _("Entity changed")
    ENTITY_MERGED = "entity_merged", _("Entities merged")
    ENTITY_SPLIT = "entity_split", _("Entity split")
    CAMPAIGN_CREATED = "campaign_created", _("Campaign created")
    CAMPAIGN_PAUSED = "campaign_paused", _("Campaign paused")
    CAMPAIGN_RESUMED = "campaign_resumed", _("Campaign resumed")
    CAMPAIGN_EXTENDED = "campaign_extended", _("Campaign extended")
    CAMPAIGN_CLOSED = "campaign_closed", _("Campaign closed")
    GUIDELINE_REVISED = "guideline_revised", _("Guideline revised")
    GOLD_SET = "gold_set", _("Gold item set")
    DECIDED = "decided", _("Decided outside a campaign")
    RULED = "ruled", _("Ruling made")
    IMPORT_UNDONE = "import_undone", _("Import undone")
    AUTHOR_REMOVED = "author_removed", _("A person's posts removed")
    PASSWORD_LINK = "password_link", _("Password link created")
    SOURCE_CHANGED = "source_changed", _("Source changed")
    WEBHOOK_CHANGED = "webhook_changed", _("Webhook changed")
    SNAPSHOT_DELETED = "snapshot_deleted", _("Snapshot deleted")
    MODEL_PROMOTED = "model_promoted", _("Model promoted")


class Event(models.Model):
    """Who changed what, and when. `user` is empty for a command or a worker."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True)
    action = models.CharField(max_length=30, choices=Action)
    subject = models.TextField(blank=True)
    detail = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def details(self) -> list[tuple[str, str]]:
        """For templates, where `detail.items` would be the key of that name."""
        return [(name, value) for name, value in self.detail.items() if value]


def record(project: Project, user: User | None, action: Action, subject: object = "", **detail: object) -> None:
    as_text = {key: "" if value is None else str(value) for key, value in detail.items()}
    Event.objects.create(project=project, user=user, action=action, subject=str(subject), detail=as_text)
