from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.projects.models import Project, User


class JobKind(models.TextChoices):
    IMPORT_POSTS = "import_posts", _("Import posts")
    IMPORT_ENTITIES = "import_entities", _("Import entities")
    IMPORT_TYPES = "import_types", _("Import types")
    IMPORT_KB = "import_kb", _("Update the knowledge base")
    IMPORT_ANSWERS = "import_answers", _("Import answers")
    UNDO_IMPORT = "undo_import", _("Undo an import")
    REMOVE_AUTHOR = "remove_author", _("Remove a person's posts")
    COMPARE_SNAPSHOTS = "compare_snapshots", _("Evaluate against the knowledge base")
    POLL_SOURCE = "poll_source", _("Poll a source")
    LOOK_UP = "look_up", _("Look names up in Wikipedia")
    DELIVER_WEBHOOKS = "deliver_webhooks", _("Deliver webhooks")
    SCAN = "scan", _("Find names")
    CONSENSUS = "consensus", _("Update verdicts")
    PREDICT = "predict", _("Type a name")
    ANALYZE = "analyze", _("Rank posts and predict types")
    ANALYZE_PART = "analyze_part", _("Part of an analysis")
    SUPERVISE = "supervise", _("Collect training data")
    DRAW_TEST_SET = "draw_test_set", _("Draw test candidates")
    FILL_QUOTA = "fill_quota", _("Replace rejected test candidates")
    TRAIN = "train", _("Train")
    REPORT = "report", _("Compute a large report")
    REORDER = "reorder", _("Order the queues")
    SIMULATE = "simulate", _("Simulate the demo's annotators")


class JobState(models.TextChoices):
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (JobState.QUEUED, JobState.RUNNING)


class Job(models.Model):
    """The truth about a piece of background work. A broker message is only a hint to look at this row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="parts")
    kind = models.CharField(max_length=30, choices=JobKind)
    params = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict, blank=True)
    error = models.TextField(blank=True)
    error_code = models.CharField(max_length=30, blank=True)
    # Doubles as a fencing token: only the run that holds the latest attempt may write.
    attempts = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True, help_text="The host and process of the latest attempt.")
    foreground = models.BooleanField(default=False, help_text="Run by a command, never by a worker.")
    created_at = models.DateTimeField(auto_now_add=True)
    sent_at = models.DateTimeField(null=True, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    heartbeat_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running", parent=None),
                name="one_running_job_of_a_kind",
            )
        ]
        indexes = [models.Index(fields=["state", "project"]), models.Index(fields=["project", "kind", "id"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("jobs:job", args=[self.project.slug, self.pk])

    @property
    def is_finished(self) -> bool:
        return self.state not in UNFINISHED


class Worker(models.Model):
    name = models.CharField(max_length=300, primary_key=True, help_text="Its host and process.")
    queues = models.JSONField()
    seen_at = models.DateTimeField()
