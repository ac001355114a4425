from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotation.corpus.models import Entity
from annotation.jobs.models import Job
from annotation.projects.models import Family, Project
from modeling.data import BAG_LIMIT

_FIGURES = {"typing": "micro_f1", "selector": "auc", "detector": "ap"}


def validated(scores: dict[str, Any]) -> list[tuple[str, float, float]]:
    """From a version's scores, each model that could be validated, with its predecessor's figure and its own."""
    previous = scores["previous"]
    return [(part, previous[part][figure], scores[part][figure]) for part, figure in _FIGURES.items() if scores[part]]


class ModelVersion(models.Model):
    """Trained weights. A project with no active version uses the cold-start models."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    family = models.CharField(max_length=20, choices=Family)
    seed = models.PositiveIntegerField()
    archive = models.FileField(upload_to="models", help_text="A zip of safetensors and JSON files.")
    data = models.JSONField(help_text="What it was trained on.")
    scores = models.JSONField()
    active = models.BooleanField(default=False)
    automatic = models.BooleanField(default=False, help_text="Nobody asked for it, so its file is not kept for ever.")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_version_per_number"),
            models.UniqueConstraint(fields=["project"], condition=models.Q(active=True), name="one_active_version"),
        ]

    def __str__(self) -> str:
        return f"v{self.number}"


class Validation(models.Model):
    """How the typing model did on each entity of its validation split, before it learned from them."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="+")
    cases = models.JSONField(help_text="[[name, label, predicted type, probability]]")


class Prediction(models.Model):
    """The models' current proposal for an entity. It is never an answer or a verdict."""

    entity = models.OneToOneField(Entity, models.CASCADE, primary_key=True, related_name="prediction")
    version = models.ForeignKey(ModelVersion, models.SET_NULL, null=True, blank=True)
    fingerprint = models.CharField(max_length=64, help_text="Of all inputs; an unchanged entity is not read again.")
    cutoff = models.DateField(null=True)
    emerging_score = models.FloatField()
    post_scores = models.JSONField(help_text="Post key to the probability that it is an emerging context.")
    types = models.JSONField(help_text='[{"type", "p"}], best first.')
    best_type = models.CharField(max_length=100, help_text="The first type, or its coarse type when that is unsure.")
    support = models.JSONField(help_text="Keys of the posts behind the first type.")
    first_days = models.JSONField(default=list, help_text='[{"day", "p"}], best first.')
    timeline = models.JSONField(
        default=dict,
        help_text="A homograph's post keys: `challengers`, `new_sense` and `old_sense`; and their `fingerprint`.",
    )


class PastPrediction(models.Model):
    """What an earlier version said of an audit entity, so that all versions can be scored on the same entities."""

    entity = models.ForeignKey(Entity, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField(help_text="The version's; 0 is the cold start.")
    emerging_score = models.FloatField()
    types = models.JSONField(help_text="The best one alone.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entity", "number"], name="one_past_prediction")]


class Supervision(models.Model):
    """The settings of time-sensitive distant supervision. The defaults are those of Akasaki et al. (2021)."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    start = models.DateField(
        _("titles created from"), null=True, blank=True, help_text=_("By default, from the stream's first day.")
    )
    end = models.DateField(
        _("titles created until"), null=True, blank=True, help_text=_("By default, until the training end date.")
    )
    max_before = models.PositiveIntegerField(
        _("drop a name seen this often in the year before"), default=10, validators=[MinValueValidator(1)]
    )
    min_posts = models.PositiveIntegerField(_("drop a name with no more posts than this in the period"), default=10)
    contexts = models.PositiveIntegerField(
        _("emerging and prevalent posts per name"),
        default=50,
        validators=[MinValueValidator(1), MaxValueValidator(BAG_LIMIT)],
    )
    gap_days = models.PositiveIntegerField(
        _("days from the burst to the prevalent posts"),
        default=365,
        validators=[MinValueValidator(1), MaxValueValidator(3650)],
        help_text=_("At most a fifth of the stream's length is used, so that a short stream has prevalent posts too."),
    )
    funnel = models.JSONField(default=dict, editable=False, help_text="What each filter removed in the last run.")

    @classmethod
    def of(cls, project: Project) -> "Supervision":
        return cls.objects.filter(project=project).first() or cls(project=project)


class CandidateDraw(models.Model):
    """The candidates of a held-out campaign, in the seeded order in which they are asked about."""

    campaign = models.OneToOneField("labeling.Campaign", models.CASCADE, primary_key=True, related_name="draw")
    candidates = models.JSONField(help_text='[{"name", "aliases", "title", "type", "coarse"}]')
    funnel = models.JSONField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, blank=True)


class DistantExample(models.Model):
    """A name's early and late posts, gathered by time-sensitive distant supervision."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="distant_examples")
    name = models.TextField()
    key = models.TextField(help_text="The folded name.")
    aliases = models.JSONField(default=list)
    type = models.CharField(max_length=100, blank=True)
    from_knowledge_base = models.BooleanField()
    burst_day = models.DateField()
    daily = models.JSONField(help_text="Posts per day up to the burst.")
    emerging_posts = models.JSONField()
    prevalent_posts = models.JSONField()
