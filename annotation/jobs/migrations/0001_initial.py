import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="WorkerSeen",
            fields=[
                ("queue", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("import_posts", "Import posts"),
                            ("import_entities", "Import entities"),
                            ("import_types", "Import types"),
                            ("import_kb", "Update the knowledge base"),
                            ("import_answers", "Import answers"),
                            ("undo_import", "Undo an import"),
                            ("compare_snapshots", "Evaluate against the knowledge base"),
                            ("poll_source", "Poll a source"),
                            ("look_up", "Look names up in Wikipedia"),
                            ("deliver_webhooks", "Deliver webhooks"),
                            ("scan", "Find names"),
                            ("consensus", "Update verdicts"),
                            ("predict", "Type a name"),
                            ("analyze", "Rank posts and predict types"),
                            ("supervise", "Collect training data"),
                            ("draw_test_set", "Draw test candidates"),
                            ("fill_quota", "Replace rejected test candidates"),
                            ("train", "Train"),
                            ("reorder", "Order the queues"),
                            ("simulate", "Simulate the demo's annotators"),
                        ],
                        max_length=30,
                    ),
                ),
                ("params", models.JSONField(blank=True, default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("result", models.JSONField(blank=True, default=dict)),
                ("error", models.TextField(blank=True)),
                ("error_code", models.CharField(blank=True, max_length=30)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("foreground", models.BooleanField(default=False, help_text="Run by a command, never by a worker.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sent_at", models.DateTimeField(blank=True, null=True)),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("heartbeat_at", models.DateTimeField(blank=True, null=True)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="projects.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["state", "project"], name="jobs_job_state_37a88c_idx"),
                    models.Index(fields=["project", "kind", "id"], name="jobs_job_project_22c7fe_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("project", "kind"),
                        name="one_running_job_of_a_kind",
                    )
                ],
            },
        ),
    ]
