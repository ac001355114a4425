from typing import Any

from django.db import transaction

from annotation.corpus.scanning import names_changed, summarise
from annotation.jobs.models import JobKind
from annotation.jobs.queueing import add_job
from annotation.projects.models import Action, Project, User, record


@transaction.atomic
def change_settings(project: Project, user: User | None, **values: Any) -> None:
    """Store a project's settings, and move its bursts if the threshold changed."""
    names_changed(project)
    project.refresh_from_db()
    changes = {field: value for field, value in values.items() if getattr(project, field) != value}
    if changes:
        Project.objects.filter(pk=project.pk).update(**changes)
        project.refresh_from_db()
        record(project, user, Action.PROJECT_CHANGED, **changes)
    if "burst_posts" in changes:
        summarise(project, project.entities.all())
    if changes.keys() & {"burst_posts", "discovering", "discovery_posts"}:
        add_job(project, JobKind.ANALYZE, user)
