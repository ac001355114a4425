import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("as_of", models.DateField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KnownTitle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField(help_text='Unique in the knowledge base, as in "Lantern (film)".')),
                ("name", models.TextField(help_text='As posts write it, as in "Lantern".')),
                ("key", models.TextField(help_text="The folded name.")),
                ("aliases", models.JSONField(blank=True, default=list)),
                ("type", models.TextField(blank=True)),
                ("created", models.DateField(blank=True, null=True)),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="titles",
                        to="knowledge.snapshot",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("project", "as_of"), name="one_snapshot_per_day"),
        ),
        migrations.AddIndex(
            model_name="knowntitle",
            index=models.Index(fields=["snapshot", "key"], name="knowledge_k_snapsho_dc8683_idx"),
        ),
        migrations.AddConstraint(
            model_name="knowntitle",
            constraint=models.UniqueConstraint(fields=("snapshot", "title"), name="one_title"),
        ),
    ]
