from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.projects.models import Project, User


class Watcher(models.Model):
    """One person's use of one project's radar."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="watchers")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField(null=True)
    previous_visit = models.DateTimeField(null=True, help_text="When the visit before the current one ended.")
    feed_digest = models.CharField(max_length=64, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_watcher")]


class SavedFilter(models.Model):
    watcher = models.ForeignKey(Watcher, models.CASCADE, related_name="filters")
    name = models.CharField(_("name"), max_length=60)
    query = models.TextField(help_text="The radar's query string.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["watcher", "name"], name="one_filter_per_name")]
