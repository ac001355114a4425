from django.db import models

from annotation.corpus.models import Entity
from annotation.projects.models import User


class Review(models.Model):
    """An entity seen in bulk review. A kept type is also a verdict; a struck one is only not offered again."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    type = models.CharField(max_length=100)
    kept = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
