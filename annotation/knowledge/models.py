from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Entity
from annotation.projects.models import Project


class KeyField(models.TextField):
    """Text that both databases sort by code point, so that a range of an index holds all keys with one prefix."""

    def db_parameters(self, connection: Any) -> Any:
        return super().db_parameters(connection) | {"collation": "C" if connection.vendor == "postgresql" else None}


class Snapshot(models.Model):
    """A knowledge base as it stood on one day, or the pages that look-ups have found so far."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    as_of = models.DateField()
    looked_up = models.BooleanField(default=False, help_text="It holds only the names that were asked for.")
    # Kept by annotation.knowledge.storing, because counting millions of rows is slow.
    title_count = models.PositiveBigIntegerField(default=0)
    alias_count = models.PositiveBigIntegerField(default=0)
    last_segment = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "as_of"], condition=models.Q(looked_up=False), name="one_snapshot_per_day"
            ),
            models.UniqueConstraint(fields=["project"], condition=models.Q(looked_up=True), name="one_of_look_ups"),
        ]


class KnownTitle(models.Model):
    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="titles", db_index=False)
    title = KeyField(help_text='Unique in the knowledge base, as in "Lantern (film)".')
    name = models.TextField(help_text='As posts write it, as in "Lantern".')
    key = KeyField(help_text="The folded name.")
    # Endings arrive in random order. An index in segments keeps the part that an import writes to small.
    segment = models.PositiveIntegerField()
    ending = KeyField(help_text="The end of the key, backwards, which finds a person by surname.")
    type = models.TextField(blank=True)
    description = models.TextField(blank=True)
    created = models.DateField(null=True, blank=True)
    disambiguation = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["snapshot", "title"], name="one_title")]
        indexes = [
            models.Index(fields=["snapshot", "key"]),
            models.Index(fields=["snapshot", "segment", "ending"]),
            models.Index(fields=["snapshot", "created"], condition=~models.Q(created=None), name="dated_titles"),
        ]


class Alias(models.Model):
    """Another surface form of a title. It names the title, so that files can be imported in any order."""

    snapshot = models.ForeignKey(Snapshot, models.CASCADE, related_name="aliases", db_index=False)
    written = models.TextField(help_text="As the knowledge base has it, with any qualifier.")
    key = KeyField(help_text="The folded surface form.")
    title = KeyField()
    redirect = models.BooleanField(default=False, help_text="`written` is a page of its own, but no entity.")

    class Meta:
        indexes = [models.Index(fields=["snapshot", "key"]), models.Index(fields=["snapshot", "title"])]


class KnownClass(models.Model):
    """A class of the knowledge base's ontology."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="known_classes", db_index=False)
    name = models.TextField()
    parent = models.TextField(blank=True)
    wikidata = models.JSONField(default=list, blank=True, help_text="The ids of the same class in Wikidata.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_class_per_name")]


class ForeignTitle(models.Model):
    """A name that has a page in another language's Wikipedia."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="foreign_titles", db_index=False)
    key = KeyField()
    language = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key", "language"], name="one_foreign_title")]


class PageViews(models.Model):
    """Requests for a page, which need not exist, in the hour or the day that ends at `until`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="page_views", db_index=False)
    key = KeyField()
    page = models.TextField(help_text="The site and the title. Several pages can share a key.")
    until = models.DateTimeField()
    views = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key", "until", "page"], name="one_count_of_views")]


class LinkStatus(models.TextChoices):
    KNOWN = "known", _("In the knowledge base")
    NAMESAKE = "namesake", _("Only its namesakes are in the knowledge base")
    MISSING = "missing", _("Not in the knowledge base")


class Link(models.Model):
    """Where an entity stands in the latest snapshot. Without a knowledge base an entity has no link."""

    Status = LinkStatus

    entity = models.OneToOneField(Entity, models.CASCADE, primary_key=True, related_name="link")
    status = models.CharField(max_length=10, choices=LinkStatus)
    title = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=64, blank=True, help_text="Of all inputs to the choice.")


class Comparison(models.Model):
    """The latest sorting of the stream's mentions into the challenges of Färber et al. (2016)."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    earlier = models.ForeignKey(Snapshot, models.CASCADE, related_name="+")
    later = models.ForeignKey(Snapshot, models.CASCADE, related_name="+")
    figures = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)


class LabelSource(models.TextChoices):
    SNAPSHOTS = "snapshots", _("The later snapshot")
    VERDICTS = "verdicts", _("Verdicts and curated labels")


class BaselineTable(models.Model):
    """The latest scores of the detector of Färber et al. (2016), for one source of labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="baseline_tables", db_index=False)
    labels = models.CharField(max_length=10, choices=LabelSource)
    earlier = models.DateField(null=True, help_text="The days of the snapshots, if the labels come from them.")
    later = models.DateField(null=True)
    rows = models.JSONField()
    made_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "labels"], name="one_table_per_label_source")]
