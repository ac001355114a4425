import django.db.models.deletion
from django.db import migrations, models

import annotation.knowledge.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "entity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="corpus.entity",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("known", "In the knowledge base"),
                            ("namesake", "Only its namesakes are in the knowledge base"),
                            ("missing", "Not in the knowledge base"),
                        ],
                        max_length=10,
                    ),
                ),
                ("title", models.TextField(blank=True)),
                ("fingerprint", models.CharField(blank=True, help_text="Of all inputs to the choice.", max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("as_of", models.DateField()),
                (
                    "looked_up",
                    models.BooleanField(default=False, help_text="It holds only the names that were asked for."),
                ),
                ("title_count", models.PositiveBigIntegerField(default=0)),
                ("alias_count", models.PositiveBigIntegerField(default=0)),
                ("last_segment", models.PositiveIntegerField(default=0)),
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
                (
                    "title",
                    annotation.knowledge.models.KeyField(
                        help_text='Unique in the knowledge base, as in "Lantern (film)".'
                    ),
                ),
                ("name", models.TextField(help_text='As posts write it, as in "Lantern".')),
                ("key", annotation.knowledge.models.KeyField(help_text="The folded name.")),
                ("segment", models.PositiveIntegerField()),
                (
                    "ending",
                    annotation.knowledge.models.KeyField(
                        help_text="The end of the key, backwards, which finds a person by surname."
                    ),
                ),
                ("type", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
                ("created", models.DateField(blank=True, null=True)),
                ("disambiguation", models.BooleanField(default=False)),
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
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("figures", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now=True)),
                (
                    "earlier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="knowledge.snapshot"
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="knowledge.snapshot"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("written", models.TextField(help_text="As the knowledge base has it, with any qualifier.")),
                ("key", annotation.knowledge.models.KeyField(help_text="The folded surface form.")),
                ("title", annotation.knowledge.models.KeyField()),
                (
                    "redirect",
                    models.BooleanField(default=False, help_text="`written` is a page of its own, but no entity."),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="aliases",
                        to="knowledge.snapshot",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BaselineTable",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "labels",
                    models.CharField(
                        choices=[("snapshots", "The later snapshot"), ("verdicts", "Verdicts and curated labels")],
                        max_length=10,
                    ),
                ),
                (
                    "earlier",
                    models.DateField(help_text="The days of the snapshots, if the labels come from them.", null=True),
                ),
                ("later", models.DateField(null=True)),
                ("rows", models.JSONField()),
                ("made_at", models.DateTimeField(auto_now=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="baseline_tables",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "labels"), name="one_table_per_label_source")
                ],
            },
        ),
        migrations.CreateModel(
            name="ForeignTitle",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", annotation.knowledge.models.KeyField()),
                ("language", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="foreign_titles",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "key", "language"), name="one_foreign_title")
                ],
            },
        ),
        migrations.CreateModel(
            name="KnownClass",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("parent", models.TextField(blank=True)),
                (
                    "wikidata",
                    models.JSONField(blank=True, default=list, help_text="The ids of the same class in Wikidata."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="known_classes",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="one_class_per_name")],
            },
        ),
        migrations.CreateModel(
            name="PageViews",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", annotation.knowledge.models.KeyField()),
                ("page", models.TextField(help_text="The site and the title. Several pages can share a key.")),
                ("until", models.DateTimeField()),
                ("views", models.PositiveBigIntegerField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="page_views",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "key", "until", "page"), name="one_count_of_views")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("looked_up", False)), fields=("project", "as_of"), name="one_snapshot_per_day"
            ),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("looked_up", True)), fields=("project",), name="one_of_look_ups"
            ),
        ),
        migrations.AddIndex(
            model_name="knowntitle",
            index=models.Index(fields=["snapshot", "key"], name="knowledge_k_snapsho_dc8683_idx"),
        ),
        migrations.AddIndex(
            model_name="knowntitle",
            index=models.Index(fields=["snapshot", "segment", "ending"], name="knowledge_k_snapsho_c8fbfc_idx"),
        ),
        migrations.AddIndex(
            model_name="knowntitle",
            index=models.Index(
                condition=models.Q(("created", None), _negated=True),
                fields=["snapshot", "created"],
                name="dated_titles",
            ),
        ),
        migrations.AddConstraint(
            model_name="knowntitle",
            constraint=models.UniqueConstraint(fields=("snapshot", "title"), name="one_title"),
        ),
        migrations.AddIndex(
            model_name="alias",
            index=models.Index(fields=["snapshot", "key"], name="knowledge_a_snapsho_6ca450_idx"),
        ),
        migrations.AddIndex(
            model_name="alias",
            index=models.Index(fields=["snapshot", "title"], name="knowledge_a_snapsho_6041e9_idx"),
        ),
    ]
