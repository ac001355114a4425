from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotation.projects.models import Project


class LookupSettings(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="lookup")
    enabled = models.BooleanField(_("look this project's names up"), default=False)
    contact = models.CharField(
        _("contact"),
        max_length=200,
        blank=True,
        help_text=_("An e-mail address or a URL at which Wikimedia can reach you. It is sent with every request."),
    )

    @classmethod
    def of(cls, project: Project) -> "LookupSettings":
        return cls.objects.filter(project=project).first() or cls(project=project)


class FoundPage(models.Model):
    """An article. Its creation day and its classes are asked for once."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="found_pages", db_index=False)
    title = models.TextField()
    item = models.TextField(blank=True, help_text="Its id in Wikidata.")
    date_asked = models.BooleanField(default=False)
    created = models.DateField(null=True)
    type_asked = models.BooleanField(default=False)
    instance_of = models.JSONField(default=list)
    type = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "title"], name="one_found_page")]


class AskedName(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="asked_names", db_index=False)
    key = models.TextField(help_text="The folded name.")
    name = models.TextField()
    asked_at = models.DateTimeField()
    page = models.ForeignKey(FoundPage, models.SET_NULL, null=True, related_name="+")
    redirect = models.BooleanField(default=False, help_text="The name only redirects to the page.")
    disambiguation = models.BooleanField(default=False, help_text="There is a disambiguation page for the name.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_asked_name")]


class Pace(models.Model):
    """The one row through which all projects and workers take turns: Wikimedia counts them as one client."""

    held_until = models.DateTimeField(default=timezone.now, help_text="A request is under way.")
    not_before = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    problem = models.TextField(blank=True)

    @classmethod
    def current(cls) -> "Pace":
        return cls.objects.get_or_create(pk=1)[0]
