from django.db import models

from annotation.projects.models import Project


class Snapshot(models.Model):
    """A knowledge base as it stood on one day."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    as_of = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "as_of"], name="one_snapshot_per_day")]


class KnownTitle(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="titles", db_index=False)
    title = models.TextField(help_text='Unique in the knowledge base, as in "Lantern (film)".')
    name = models.TextField(help_text='As posts write it, as in "Lantern".')
    key = models.TextField(help_text="The folded name.")
    aliases = models.JSONField(default=list, blank=True)
    type = models.TextField(blank=True)
    created = models.DateField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["snapshot", "title"], name="one_title")]
        indexes = [models.Index(fields=["snapshot", "key"])]
