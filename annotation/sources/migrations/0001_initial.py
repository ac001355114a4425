import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("feed", "RSS or Atom feed"),
                            ("mastodon", "Mastodon"),
                            ("bluesky", "Bluesky Jetstream"),
                        ],
                        max_length=20,
                        verbose_name="service",
                    ),
                ),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "token",
                    models.CharField(
                        blank=True,
                        help_text="For a server that demands one. It is never shown again.",
                        max_length=500,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[!-~]+\\Z", "A token has no spaces and no letters outside ASCII."
                            )
                        ],
                        verbose_name="access token",
                    ),
                ),
                (
                    "words",
                    models.CharField(
                        blank=True,
                        help_text="Separated by commas.",
                        max_length=2000,
                        verbose_name="keep only posts with one of these words",
                    ),
                ),
                (
                    "percent",
                    models.PositiveSmallIntegerField(
                        default=100,
                        help_text="Thins out a stream that is too large.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="percentage of authors to keep",
                    ),
                ),
                (
                    "any_language",
                    models.BooleanField(default=False, verbose_name="also keep posts marked as another language"),
                ),
                (
                    "interval",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="By default 900 for a feed, 60 for Mastodon and 30 for Bluesky.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(5),
                            django.core.validators.MaxValueValidator(86400),
                        ],
                        verbose_name="seconds between polls",
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("cursor", models.JSONField(default=dict, editable=False)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                (
                    "limited_until",
                    models.DateTimeField(
                        editable=False, help_text="The server asked us to wait until then.", null=True
                    ),
                ),
                ("succeeded_at", models.DateTimeField(editable=False, null=True)),
                (
                    "last_post_at",
                    models.DateTimeField(editable=False, help_text="When a new post last arrived.", null=True),
                ),
                ("behind", models.BooleanField(default=False, editable=False)),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, editable=False, help_text="Failed polls in a row."),
                ),
                ("error", models.TextField(blank=True, editable=False)),
                (
                    "gap_at",
                    models.DateTimeField(
                        editable=False, help_text="When posts were last found to be out of reach.", null=True
                    ),
                ),
                ("added", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "filtered",
                    models.PositiveBigIntegerField(
                        default=0, editable=False, help_text="Posts that the filters left out."
                    ),
                ),
                ("unreadable", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "erased",
                    models.PositiveBigIntegerField(default=0, editable=False, help_text="Posts deleted at the source."),
                ),
                ("unanalysed", models.BooleanField(default=False, editable=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WatchedStatus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("status_id", models.TextField(help_text="Its id on the server that is polled.")),
                ("follows", models.TextField(blank=True, help_text="The id before it in the timeline.")),
                ("uri", models.TextField()),
                ("seen_at", models.DateTimeField()),
                ("due_at", models.DateTimeField()),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="watched",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "watched statuses",
                "indexes": [models.Index(fields=["source", "due_at", "id"], name="sources_wat_source__08af3e_idx")],
                "constraints": [models.UniqueConstraint(fields=("source", "status_id"), name="one_watch_per_status")],
            },
        ),
    ]
