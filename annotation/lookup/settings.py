import re
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.errors import RefusalError
from annotation.lookup.models import LookupSettings, Pace
from annotation.lookup.steps import names_due, pages_due
from annotation.projects.models import Action, Project, User, record

# Printable ASCII without spaces or parentheses, since it goes into a header between parentheses.
_CHARACTERS = r"[!-'*-\[\]-~]"
_CONTACT = re.compile(rf"https?://[\w-]+\.\w{_CHARACTERS}*|{_CHARACTERS}+@[\w-]+(\.[\w-]+)+", re.ASCII)
_CONTACT_LIMIT = 200


@transaction.atomic
def change_lookup(project: Project, user: User | None, enabled: bool | None = None, contact: str | None = None) -> None:
    old = LookupSettings.of(project)
    enabled = old.enabled if enabled is None else enabled
    contact = old.contact if contact is None else contact.strip()
    if (enabled or contact) and not (len(contact) <= _CONTACT_LIMIT and _CONTACT.fullmatch(contact)):
        raise RefusalError(_("Wikimedia requires a contact. Give one e-mail address or URL, in ASCII."))
    if (enabled, contact) != (old.enabled, old.contact):
        LookupSettings(project=project, enabled=enabled, contact=contact).save()
        record(project, user, Action.PROJECT_CHANGED, wikipedia_lookup="on" if enabled else "off", contact=contact)


def status_of(project: Project) -> dict[str, Any]:
    settings, pace = LookupSettings.of(project), Pace.current()
    troubled = settings.enabled and pace.failures
    return {
        "enabled": settings.enabled,
        "contact": settings.contact,
        "names_asked": project.asked_names.count(),
        "names_with_page": project.asked_names.exclude(page=None).count(),
        "names_waiting": names_due(project).count(),
        "pages_waiting": pages_due(project).count(),
        "problem": pace.problem if troubled else "",
        "paused_until": pace.not_before if troubled and pace.not_before > timezone.now() else None,
    }
