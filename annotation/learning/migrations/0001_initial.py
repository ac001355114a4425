import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("jobs", "0001_initial"),
        ("labeling", "0001_initial"),
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "family",
                    models.CharField(
                        choices=[("default", "Firstday's models"), ("paper", "Akasaki et al. (2021)")], max_length=20
                    ),
                ),
                ("seed", models.PositiveIntegerField()),
                ("archive", models.FileField(help_text="A zip of safetensors and JSON files.", upload_to="models")),
                ("data", models.JSONField(help_text="What it was trained on.")),
                ("scores", models.JSONField()),
                ("active", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "job",
                    models.OneToOneField(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="jobs.job"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Supervision",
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
                (
                    "start",
                    models.DateField(
                        blank=True,
                        help_text="By default, from the stream's first day.",
                        null=True,
                        verbose_name="titles created from",
                    ),
                ),
                (
                    "end",
                    models.DateField(
                        blank=True,
                        help_text="By default, until the training end date.",
                        null=True,
                        verbose_name="titles created until",
                    ),
                ),
                (
                    "max_before",
                    models.PositiveIntegerField(
                        default=10,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="drop a name seen this often in the year before",
                    ),
                ),
                (
                    "min_posts",
                    models.PositiveIntegerField(
                        default=10, verbose_name="drop a name with no more posts than this in the period"
                    ),
                ),
                (
                    "contexts",
                    models.PositiveIntegerField(
                        default=50,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="emerging and prevalent posts per name",
                    ),
                ),
                (
                    "gap_days",
                    models.PositiveIntegerField(
                        default=365,
                        help_text="At most a fifth of the stream's length is used, so that a short stream has prevalent posts too.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                        verbose_name="days from the burst to the prevalent posts",
                    ),
                ),
                (
                    "funnel",
                    models.JSONField(
                        default=dict, editable=False, help_text="What each filter removed in the last run."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CandidateDraw",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="draw",
                        serialize=False,
                        to="labeling.campaign",
                    ),
                ),
                ("candidates", models.JSONField(help_text='[{"name", "aliases", "title", "type", "coarse"}]')),
                ("funnel", models.JSONField()),
                (
                    "job",
                    models.OneToOneField(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="jobs.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DistantExample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("key", models.TextField(help_text="The folded name.")),
                ("aliases", models.JSONField(default=list)),
                ("type", models.CharField(blank=True, max_length=100)),
                ("from_knowledge_base", models.BooleanField()),
                ("burst_day", models.DateField()),
                ("daily", models.JSONField(help_text="Posts per day up to the burst.")),
                ("emerging_posts", models.JSONField()),
                ("prevalent_posts", models.JSONField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="distant_examples",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Validation",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="learning.modelversion",
                    ),
                ),
                ("cases", models.JSONField(help_text="[[name, label, predicted type, probability]]")),
            ],
        ),
        migrations.CreateModel(
            name="PastPrediction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(help_text="The version's; 0 is the cold start.")),
                ("emerging_score", models.FloatField()),
                ("types", models.JSONField(help_text="The best one alone.")),
                (
                    "entity",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="corpus.entity",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "entity",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="prediction",
                        serialize=False,
                        to="corpus.entity",
                    ),
                ),
                (
                    "fingerprint",
                    models.CharField(help_text="Of all inputs; an unchanged entity is not read again.", max_length=64),
                ),
                ("cutoff", models.DateField(null=True)),
                ("emerging_score", models.FloatField()),
                (
                    "post_scores",
                    models.JSONField(help_text="Post key to the probability that it is an emerging context."),
                ),
                ("types", models.JSONField(help_text='[{"type", "p"}], best first.')),
                (
                    "best_type",
                    models.CharField(
                        help_text="The first type, or its coarse type when that is unsure.", max_length=100
                    ),
                ),
                ("support", models.JSONField(help_text="Keys of the posts behind the first type.")),
                ("first_days", models.JSONField(default=list, help_text='[{"day", "p"}], best first.')),
                (
                    "timeline",
                    models.JSONField(
                        default=dict,
                        help_text="A homograph's post keys: `challengers`, `new_sense` and `old_sense`; and their `fingerprint`.",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, to="learning.modelversion"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("active", True)), fields=("project",), name="one_active_version"
            ),
        ),
        migrations.AddConstraint(
            model_name="pastprediction",
            constraint=models.UniqueConstraint(fields=("entity", "number"), name="one_past_prediction"),
        ),
    ]
