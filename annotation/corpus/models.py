from datetime import date

from django.db import models
from django.db.models import ExpressionWrapper, F, Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.jobs.models import Job
from annotation.projects.models import Project

NAME_LIMIT = 200


class Post(models.Model):
    """Within a project, posts are committed in the order of their keys, so a key can serve as a watermark."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="posts", db_index=False)
    source_id = models.TextField()
    created_at = models.DateTimeField()
    text = models.TextField()
    folded = models.TextField(editable=False)
    author = models.TextField(blank=True)
    urls = models.JSONField(default=list, blank=True)
    lang = models.TextField(blank=True)
    repost_of = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "source_id"], name="one_post_per_id")]
        indexes = [models.Index(fields=["project", "id"])]

    def __str__(self) -> str:
        return self.source_id


class Stream(models.Model):
    """A project's totals, kept by the importer because counting millions of posts is slow."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    posts = models.PositiveBigIntegerField(default=0)
    first_day = models.DateField(null=True)
    last_day = models.DateField(null=True)

    @classmethod
    def of(cls, project: Project) -> "Stream":
        return cls.objects.filter(project=project).first() or cls(project=project)


class Suppressed(models.Model):
    """An author, or a post of theirs, that was removed on request. See annotation.corpus.suppression."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64)

    class Meta:
        verbose_name_plural = "suppressed"
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="one_suppression")]


class ImportTrace(models.Model):
    """What one batch of an import changed, so that it can be undone."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="traces")
    changes = models.JSONField()


class ProjectType(models.Model):
    """A node of the project's own type tree. A project without any uses the built-in tree."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="types")
    name = models.CharField(max_length=100)
    coarse = models.CharField(max_length=100)
    parent = models.CharField(max_length=100, blank=True)
    label_en = models.CharField(max_length=200)
    label_ja = models.CharField(max_length=200)
    description = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_type_per_name")]

    def __str__(self) -> str:
        return self.name


# NULLS LAST, in a form that SQLite can index.
LATEST_BURST_FIRST = (ExpressionWrapper(Q(burst_day=None), models.BooleanField()).asc(), F("burst_day").desc())


class EntityQuerySet(models.QuerySet["Entity"]):
    def current(self) -> "EntityQuerySet":
        return self.filter(merged_into=None)


class Entity(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="entities")
    name = models.CharField(_("name"), max_length=NAME_LIMIT)
    aliases = models.JSONField(_("aliases"), default=list, blank=True)
    key = models.TextField(editable=False, help_text="The folded name.")
    search = models.TextField(editable=False, help_text="The folded name and aliases, one to a line.")
    homograph = models.BooleanField(_("a new sense of an existing word"), default=False)
    description = models.TextField(_("description"), blank=True, max_length=1000)
    as_of = models.DateField(_("cut-off day"), null=True, blank=True)
    # Curated labels. A homograph's type is given, as part of its sense.
    emerging = models.BooleanField(_("emerging"), null=True, blank=True)
    type = models.CharField(_("type"), max_length=100, blank=True)
    first_day = models.DateField(_("first day"), null=True, blank=True)
    # Uniform in [0, 1). Every campaign audits the lowest draws, so they all audit the same entities.
    draw = models.FloatField(editable=False)
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="absorbed", db_index=False
    )
    # Kept by annotation.corpus.scanning.
    scanned_to = models.BigIntegerField(default=0, editable=False)
    indexed = models.BooleanField(default=False, editable=False, help_text="A whole scan has ended for these names.")
    post_count = models.PositiveBigIntegerField(default=0, editable=False)
    first_seen = models.DateField(null=True, editable=False)
    last_seen = models.DateField(null=True, editable=False)
    burst_day = models.DateField(null=True, editable=False)

    objects = EntityQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entities"
        indexes = [
            models.Index(fields=["project", "key"]),
            models.Index(fields=["project", "-post_count", "id"], condition=Q(merged_into=None), name="entity_list"),
            models.Index(
                F("project"), *LATEST_BURST_FIRST, F("id"), condition=Q(merged_into=None), name="entity_burst"
            ),
            # Nearly all are empty, and SQLite would take a whole index for a quick way to find those.
            models.Index(fields=["merged_into"], condition=Q(merged_into__isnull=False), name="entity_merged"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("entities:entity", args=[self.project.slug, self.pk])

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)

    def cutoff(self, first_day: date | None = None) -> date | None:
        """The last day whose posts describe the entity. `first_day` is a homograph's settled or proposed one."""
        sense_day = (first_day or self.first_day) if self.homograph else None
        return self.as_of or sense_day or self.burst_day or self.last_seen


class Mention(models.Model):
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="mentions", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="mentions")
    created_at = models.DateTimeField(help_text="The post's time, copied so that one index gives an entity's timeline.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "created_at", "post"], name="one_mention")]


class DayCount(models.Model):
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="days", db_index=False)
    day = models.DateField()
    posts = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "day"], name="one_count_per_day")]
