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
            name="LookupSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="lookup",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("enabled", models.BooleanField(default=False, verbose_name="look this project's names up")),
                (
                    "contact",
                    models.CharField(
                        blank=True,
                        help_text="An e-mail address or a URL at which Wikimedia can reach you. It is sent with every request.",
                        max_length=200,
                        verbose_name="contact",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "held_until",
                    models.DateTimeField(default=django.utils.timezone.now, help_text="A request is under way."),
                ),
                ("not_before", models.DateTimeField(default=django.utils.timezone.now)),
                ("failures", models.PositiveIntegerField(default=0, help_text="In a row.")),
                ("problem", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="FoundPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.TextField()),
                ("item", models.TextField(blank=True, help_text="Its id in Wikidata.")),
                ("date_asked", models.BooleanField(default=False)),
                ("created", models.DateField(null=True)),
                ("type_asked", models.BooleanField(default=False)),
                ("instance_of", models.JSONField(default=list)),
                ("type", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="found_pages",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AskedName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField(help_text="The folded name.")),
                ("name", models.TextField()),
                ("asked_at", models.DateTimeField()),
                ("redirect", models.BooleanField(default=False, help_text="The name only redirects to the page.")),
                (
                    "disambiguation",
                    models.BooleanField(default=False, help_text="There is a disambiguation page for the name."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="asked_names",
                        to="projects.project",
                    ),
                ),
                (
                    "page",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="lookup.foundpage"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="foundpage",
            constraint=models.UniqueConstraint(fields=("project", "title"), name="one_found_page"),
        ),
        migrations.AddConstraint(
            model_name="askedname",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="one_asked_name"),
        ),
    ]
