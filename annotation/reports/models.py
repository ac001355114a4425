from django.db import models

from annotation.labeling.models import Campaign


class Draft(models.Model):
    """The latest report on a campaign that is too large to compute while its page loads."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    report = models.JSONField()
