from django.db import models

from annotation.labeling.models import Item


class ImportedItem(models.Model):
    """Which item of the user's files an item is. Two of them may be about one entity."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, related_name="imported")
    key = models.TextField()
