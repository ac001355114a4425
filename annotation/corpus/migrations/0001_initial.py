import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Stream",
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
                ("posts", models.PositiveBigIntegerField(default=0)),
                ("first_day", models.DateField(null=True)),
                ("last_day", models.DateField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("aliases", models.JSONField(blank=True, default=list, verbose_name="aliases")),
                ("key", models.TextField(editable=False, help_text="The folded name.")),
                ("search", models.TextField(editable=False, help_text="The folded name and aliases, one to a line.")),
                ("homograph", models.BooleanField(default=False, verbose_name="a new sense of an existing word")),
                ("description", models.TextField(blank=True, max_length=1000, verbose_name="description")),
                ("as_of", models.DateField(blank=True, null=True, verbose_name="cut-off day")),
                ("emerging", models.BooleanField(blank=True, null=True, verbose_name="emerging")),
                ("type", models.CharField(blank=True, max_length=100, verbose_name="type")),
                ("first_day", models.DateField(blank=True, null=True, verbose_name="first day")),
                ("draw", models.FloatField(editable=False)),
                ("scanned_to", models.BigIntegerField(default=0, editable=False)),
                (
                    "indexed",
                    models.BooleanField(
                        default=False, editable=False, help_text="A whole scan has ended for these names."
                    ),
                ),
                ("post_count", models.PositiveBigIntegerField(default=0, editable=False)),
                ("first_seen", models.DateField(editable=False, null=True)),
                ("last_seen", models.DateField(editable=False, null=True)),
                ("burst_day", models.DateField(editable=False, null=True)),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absorbed",
                        to="corpus.entity",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entities", to="projects.project"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entities",
            },
        ),
        migrations.CreateModel(
            name="DayCount",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("posts", models.PositiveIntegerField()),
                (
                    "entity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="corpus.entity",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportTrace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("changes", models.JSONField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="traces", to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", models.TextField()),
                ("created_at", models.DateTimeField()),
                ("text", models.TextField()),
                ("folded", models.TextField(editable=False)),
                ("author", models.TextField(blank=True)),
                ("urls", models.JSONField(blank=True, default=list)),
                ("lang", models.TextField(blank=True)),
                ("repost_of", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "created_at",
                    models.DateTimeField(
                        help_text="The post's time, copied so that one index gives an entity's timeline."
                    ),
                ),
                (
                    "entity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="corpus.entity",
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="corpus.post"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProjectType",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("coarse", models.CharField(max_length=100)),
                ("parent", models.CharField(blank=True, max_length=100)),
                ("label_en", models.CharField(max_length=200)),
                ("label_ja", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="types", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["project", "key"], name="corpus_enti_project_5e6195_idx"),
        ),
        migrations.AddConstraint(
            model_name="daycount",
            constraint=models.UniqueConstraint(fields=("entity", "day"), name="one_count_per_day"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["project", "id"], name="corpus_post_project_ad0f7b_idx"),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("project", "source_id"), name="one_post_per_id"),
        ),
        migrations.AddConstraint(
            model_name="mention",
            constraint=models.UniqueConstraint(fields=("entity", "created_at", "post"), name="one_mention"),
        ),
        migrations.AddConstraint(
            model_name="projecttype",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_type_per_name"),
        ),
    ]
