import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Discovery",
            fields=[
                (
                    "entity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="discovery",
                        serialize=False,
                        to="corpus.entity",
                    ),
                ),
                ("day", models.DateField(db_index=True, help_text="The UTC day on which it came onto the radar.")),
                ("posts", models.PositiveIntegerField(help_text="Independent posts on that day.")),
                ("rising", models.BooleanField(default=False, help_text="Just below the threshold so far.")),
                ("new_sense", models.BooleanField(default=False, help_text="A known name that is used in a new way.")),
                (
                    "found_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When it was found, or rose to a burst."
                    ),
                ),
                (
                    "names",
                    models.JSONField(
                        default=list, help_text="Those that discovery gave it. None for a person's own entity."
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "discoveries",
            },
        ),
        migrations.CreateModel(
            name="Bookmark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "settings",
                    models.CharField(
                        blank=True, help_text="What the search depends on, besides the posts.", max_length=100
                    ),
                ),
                ("read_to", models.BigIntegerField(default=0, help_text="The key of the newest post that was seen.")),
                (
                    "settled",
                    models.DateField(
                        help_text="The last day in `state` and `history`. Later ones are read again.", null=True
                    ),
                ),
                ("open_from", models.BigIntegerField(default=0, help_text="No post of a later day has a lower key.")),
                (
                    "late",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Posts that arrived after their day was settled."
                    ),
                ),
                ("state", models.BinaryField(default=b"")),
                ("history", models.BinaryField(default=b"")),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="projects.project"
                    ),
                ),
            ],
        ),
    ]
