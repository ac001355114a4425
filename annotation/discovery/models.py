from django.db import models
from django.utils import timezone

from annotation.corpus.models import Entity
from annotation.projects.models import Project


class Discovery(models.Model):
    """An entity's place on the radar."""

    entity = models.OneToOneField(Entity, models.CASCADE, primary_key=True, related_name="discovery")
    day = models.DateField(db_index=True, help_text="The UTC day on which it came onto the radar.")
    posts = models.PositiveIntegerField(help_text="Independent posts on that day.")
    rising = models.BooleanField(default=False, help_text="Just below the threshold so far.")
    new_sense = models.BooleanField(default=False, help_text="A known name that is used in a new way.")
    found_at = models.DateTimeField(default=timezone.now, help_text="When it was found, or rose to a burst.")
    names = models.JSONField(default=list, help_text="Those that discovery gave it. None for a person's own entity.")

    class Meta:
        verbose_name_plural = "discoveries"


class Bookmark(models.Model):
    """How far a project's stream has been searched. Deleting it starts the search again from the first day."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    settings = models.CharField(max_length=100, blank=True, help_text="What the search depends on, besides the posts.")
    read_to = models.BigIntegerField(default=0, help_text="The key of the newest post that was seen.")
    settled = models.DateField(null=True, help_text="The last day in `state` and `history`. Later ones are read again.")
    open_from = models.BigIntegerField(default=0, help_text="No post of a later day has a lower key.")
    late = models.PositiveBigIntegerField(default=0, help_text="Posts that arrived after their day was settled.")
    state = models.BinaryField(default=b"")
    history = models.BinaryField(default=b"")
