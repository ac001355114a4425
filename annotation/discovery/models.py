from django.db import models
from django.utils import timezone

from annotation.corpus.models import Entity


class Discovery(models.Model):
    """An entity's place on the radar."""

    entity = models.OneToOneField(Entity, models.CASCADE, primary_key=True, related_name="discovery")
    day = models.DateField(db_index=True, help_text="The UTC day on which it came onto the radar.")
    posts = models.PositiveIntegerField(help_text="Independent posts on that day.")
    rising = models.BooleanField(default=False, help_text="Just below the threshold so far.")
    new_sense = models.BooleanField(default=False, help_text="A known name that is used in a new way.")
    found_at = models.DateTimeField(default=timezone.now, help_text="When it was found, or rose to a burst.")

    class Meta:
        verbose_name_plural = "discoveries"
