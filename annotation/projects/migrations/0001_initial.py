import django.contrib.auth.models
import django.contrib.auth.validators
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in addresses and commands: letters, digits and hyphens.",
                        unique=True,
                        verbose_name="short name",
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("ja", "Japanese")],
                        default="en",
                        max_length=2,
                        verbose_name="language of the posts",
                    ),
                ),
                (
                    "burst_posts",
                    models.PositiveIntegerField(
                        default=10,
                        help_text="A name bursts on the first UTC day on which it is in more than this many posts.",
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="burst threshold",
                    ),
                ),
                ("discovering", models.BooleanField(default=False, verbose_name="look for new names in the stream")),
                (
                    "discovery_posts",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="A new name needs more posts than this in a day. Leave empty to follow the stream's volume.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="discovery threshold",
                    ),
                ),
                (
                    "family",
                    models.CharField(
                        choices=[("default", "Firstday's models"), ("paper", "Akasaki et al. (2021)")],
                        default="default",
                        help_text="The paper's models need labels or a knowledge base, and take over at the next training.",
                        max_length=20,
                        verbose_name="models to train",
                    ),
                ),
                (
                    "retrain_after",
                    models.PositiveIntegerField(
                        default=25,
                        help_text="With 0, only you start a training.",
                        verbose_name="train again after this many new verdicts",
                    ),
                ),
                (
                    "training_end",
                    models.DateField(
                        blank=True,
                        help_text="No model learns from posts after this day.",
                        null=True,
                        verbose_name="training end date",
                    ),
                ),
                ("index_revision", models.PositiveBigIntegerField(default=0, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                ("date_joined", models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined")),
                (
                    "simulated",
                    models.BooleanField(default=False, help_text="The demo's annotators, whose answers are generated."),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("adjudicator", "Adjudicator"), ("admin", "Admin")],
                        default="annotator",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("note", models.CharField(blank=True, max_length=200, verbose_name="who it is for")),
                ("expires_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("project_created", "Project created"),
                            ("project_changed", "Settings changed"),
                            ("invited", "Invitation created"),
                            ("invitation_revoked", "Invitation revoked"),
                            ("joined", "Member joined"),
                            ("member_changed", "Member changed"),
                            ("imported", "File imported"),
                            ("type_added", "Type saved"),
                            ("entity_added", "Entity added"),
                            ("entity_changed", "Entity changed"),
                            ("entity_merged", "Entities merged"),
                            ("entity_split", "Entity split"),
                            ("campaign_created", "Campaign created"),
                            ("campaign_paused", "Campaign paused"),
                            ("campaign_resumed", "Campaign resumed"),
                            ("campaign_extended", "Campaign extended"),
                            ("campaign_closed", "Campaign closed"),
                            ("guideline_revised", "Guideline revised"),
                            ("gold_set", "Gold item set"),
                            ("decided", "Decided outside a campaign"),
                            ("ruled", "Ruling made"),
                            ("import_undone", "Import undone"),
                            ("source_changed", "Source changed"),
                            ("webhook_changed", "Webhook changed"),
                            ("snapshot_deleted", "Snapshot deleted"),
                            ("model_promoted", "Model promoted"),
                        ],
                        max_length=30,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("detail", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("annotator", "Annotator"), ("adjudicator", "Adjudicator"), ("admin", "Admin")],
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="members", to="projects.project"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "user"), name="one_membership")],
            },
        ),
    ]
