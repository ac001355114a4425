import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("corpus", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("revision", models.PositiveIntegerField()),
                (
                    "key",
                    models.CharField(
                        help_text="Chosen by the client, so that sending again writes nothing.", max_length=64
                    ),
                ),
                (
                    "move",
                    models.CharField(
                        choices=[("answer", "Answer"), ("skip", "Skip"), ("undo", "Undo")],
                        default="answer",
                        max_length=10,
                    ),
                ),
                ("label", models.TextField(blank=True)),
                (
                    "marked",
                    models.JSONField(
                        blank=True, default=list, help_text="Keys of the posts marked as emerging contexts."
                    ),
                ),
                (
                    "skip_reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unsure", "I cannot tell"),
                            ("language", "I cannot read the posts"),
                            ("unrelated", "The posts are about something else"),
                            ("sensitive", "The posts are upsetting"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("flag", models.BooleanField(default=False)),
                (
                    "late",
                    models.BooleanField(
                        default=False, help_text="The item was full or ruled on, or the campaign closed."
                    ),
                ),
                ("shown", models.JSONField(blank=True, default=dict)),
                ("suggestion", models.TextField(blank=True, help_text="The best suggestion that was shown.")),
                ("guideline_version", models.PositiveIntegerField()),
                ("seconds", models.FloatField(blank=True, null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("emerging", "Emerging or not"),
                            ("first_day", "First day"),
                            ("type", "Type"),
                            ("post", "Single posts"),
                            ("notability", "Notability"),
                        ],
                        max_length=20,
                        verbose_name="question",
                    ),
                ),
                (
                    "preset",
                    models.CharField(
                        choices=[("assisted", "Assisted"), ("akasaki", "Akasaki 2021"), ("solo", "Solo")],
                        default="assisted",
                        max_length=20,
                        verbose_name="preset",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("paused", "Paused"), ("closed", "Closed")],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                        verbose_name="answers per item",
                    ),
                ),
                (
                    "audit_share",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                        verbose_name="audit share",
                    ),
                ),
                (
                    "aggregation",
                    models.CharField(
                        choices=[("majority", "Majority vote"), ("dawid_skene", "Dawid-Skene")],
                        default="majority",
                        max_length=20,
                        verbose_name="verdicts by",
                    ),
                ),
                (
                    "strategy",
                    models.CharField(
                        choices=[
                            ("mixed", "Most to learn from"),
                            ("margin", "Most uncertain"),
                            ("emerging", "Likeliest emerging"),
                            ("random", "Random"),
                        ],
                        default="random",
                        max_length=20,
                        verbose_name="order of the items",
                    ),
                ),
                (
                    "adaptive",
                    models.BooleanField(
                        default=False, help_text="Ask two people, and the others only if those differ."
                    ),
                ),
                (
                    "desk",
                    models.BooleanField(
                        default=False, help_text="Holds the rulings made on the radar and in bulk review."
                    ),
                ),
                ("drop_disputed", models.BooleanField(default=False, help_text="An item with no majority is dropped.")),
                ("held_out", models.BooleanField(default=False, help_text="No model trains on its entities.")),
                (
                    "posts_per_entity",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="posts per entity",
                    ),
                ),
                ("seed", models.PositiveIntegerField(default=0, verbose_name="seed")),
                (
                    "quota",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="A drawn test set replaces rejected entities, up to this many per coarse type.",
                        null=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("frozen_report", models.JSONField(blank=True, editable=False, null=True)),
                ("answers_hash", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="campaigns", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="The queue's order: a seeded shuffle, until picked items trade places."
                    ),
                ),
                ("audit", models.BooleanField(default=False)),
                ("picked", models.BooleanField(default=False)),
                (
                    "purpose",
                    models.CharField(
                        choices=[("regular", "Regular"), ("practice", "Practice"), ("check", "Hidden check")],
                        default="regular",
                        max_length=10,
                    ),
                ),
                ("gold", models.TextField(blank=True)),
                ("gold_note", models.TextField(blank=True, help_text="Shown with the feedback on a practice item.")),
                (
                    "shown",
                    models.JSONField(blank=True, help_text="The posts, their order and the suggestions.", null=True),
                ),
                ("model_label", models.TextField(blank=True, help_text="What the model proposed, even if hidden.")),
                ("open", models.BooleanField(default=True, help_text="It still takes answers.")),
                (
                    "wanted",
                    models.PositiveSmallIntegerField(
                        default=1, help_text="The overlap, or 2 while an adaptive item's answers agree."
                    ),
                ),
                (
                    "second_round",
                    models.BooleanField(default=False, help_text="Its assessors differed, and are asked again."),
                ),
                ("answer_count", models.PositiveIntegerField(default=0)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("pending", "In progress"),
                            ("settled", "Settled"),
                            ("disputed", "In dispute"),
                            ("dropped", "Dropped"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("verdict", models.TextField(blank=True)),
                (
                    "basis",
                    models.CharField(
                        blank=True,
                        choices=[("majority", "Majority vote"), ("dawid_skene", "Dawid-Skene"), ("ruling", "Ruling")],
                        max_length=20,
                    ),
                ),
                ("confidence", models.FloatField(blank=True, null=True)),
                ("settled_at", models.DateTimeField(blank=True, null=True)),
                (
                    "flagged",
                    models.BooleanField(
                        default=False, help_text="Someone asked for the adjudicator since the last ruling."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="labeling.campaign",
                    ),
                ),
                (
                    "entity",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="items", to="corpus.entity"
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="corpus.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FrozenMention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField()),
                (
                    "post",
                    models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="corpus.post"),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="timeline",
                        to="labeling.item",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("counted", "Counted"),
                            ("late", "Kept, but too late to count"),
                            ("skipped", "Skipped"),
                            ("undone", "Undone"),
                            ("recused", "Saw the other answers"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "tiebreak",
                    models.BooleanField(
                        default=False, help_text="Asked for only because the first two people differed."
                    ),
                ),
                (
                    "informed",
                    models.BooleanField(default=False, help_text="Later revisions are no longer independent."),
                ),
                (
                    "independent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="labeling.answer",
                    ),
                ),
                (
                    "latest",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="labeling.answer",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_index=False,
                        help_text="In a second round.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="labeling.answer",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="labeling.campaign",
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="labeling.item",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="item",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="answers", to="labeling.item"
            ),
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expires_at", models.DateTimeField()),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="labeling.item",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="leases", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.TextField(blank=True)),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rulings", to="labeling.item"
                    ),
                ),
                ("user", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "cursor",
                    models.PositiveIntegerField(default=0, help_text="No item before this position is left for them."),
                ),
                ("served", models.PositiveIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="labeling.campaign"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guideline",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField(max_length=100000, verbose_name="guideline")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="guidelines", to="labeling.campaign"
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
                "constraints": [models.UniqueConstraint(fields=("campaign", "version"), name="one_guideline_version")],
            },
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["campaign", "position"], name="labeling_it_campaig_828744_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["campaign", "settled_at"], name="labeling_it_campaig_11e59b_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("open", True)), fields=["campaign", "purpose", "position"], name="item_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                fields=["campaign", "purpose", "outcome", "flagged", "answer_count", "wanted"], name="item_progress"
            ),
        ),
        migrations.AddIndex(
            model_name="frozenmention",
            index=models.Index(fields=["item", "created_at", "post"], name="labeling_fr_item_id_cfd17a_idx"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["campaign", "user", "latest"], name="labeling_as_campaig_889369_idx"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("item", "user"), name="one_assignment"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_answer_per_key"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("item", "user", "revision"), name="one_answer_per_revision"),
        ),
        migrations.AddConstraint(
            model_name="lease",
            constraint=models.UniqueConstraint(fields=("item", "user"), name="one_lease"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("campaign", "user"), name="one_seat"),
        ),
    ]
