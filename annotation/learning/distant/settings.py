from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.learning.models import Supervision
from annotation.projects.models import Action, Project, User, record

SETTINGS = ["start", "end", "max_before", "min_posts", "contexts", "gap_days"]


@transaction.atomic
def change_supervision(project: Project, user: User | None, **values: Any) -> None:
    settings = Supervision.of(project)
    changes = {name: value for name, value in values.items() if getattr(settings, name) != value}
    for name, value in changes.items():
        setattr(settings, name, value)
    try:
        settings.full_clean()
    except ValidationError as error:
        raise RefusalError(
            " ".join(f"{name}: {problems[0]}" for name, problems in error.message_dict.items())
        ) from None
    if settings.start and settings.end and settings.start > settings.end:
        raise RefusalError(_("The period ends before it starts."))
    if changes:
        settings.save()
        record(project, user, Action.PROJECT_CHANGED, **changes)
