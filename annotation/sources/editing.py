"""Adding, changing and removing sources. The project's lock keeps these apart from the end of a poll."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.corpus.settings import change_settings
from annotation.errors import ConflictError, RefusalError
from annotation.outbound import target_of
from annotation.projects.models import Action, Member, record
from annotation.sources.models import Service, Source
from annotation.sources.services import SERVICES

SETTINGS = ["url", "token", "words", "percent", "any_language", "interval"]


def _check(source: Source) -> None:
    SERVICES[source.service].check_address(source.url)
    if source.token and source.service == Service.BLUESKY:
        raise RefusalError(_("Jetstream takes no access token."))
    if source.project.sources.filter(url=source.url).exclude(pk=source.pk).exists():
        raise ConflictError(_("The project already has a source with this address."), "exists")


@transaction.atomic
def add_source(admin: Member, discover: bool = True, **values: Any) -> Source:
    admin.project.lock()
    source = Source(project=admin.project, **values)
    _check(source)
    source.save()
    record(admin.project, admin.user, Action.SOURCE_CHANGED, source, change="added")
    if discover and not admin.project.discovering:
        change_settings(admin.project, admin.user, discovering=True)
    return source


@transaction.atomic
def change_source(admin: Member, source: Source, **values: Any) -> Source:
    """The source is then polled as soon as its server allows."""
    admin.project.lock()
    source.refresh_from_db()
    old_url = source.url
    changes = {field: value for field, value in values.items() if getattr(source, field) != value}
    for field, value in changes.items():
        setattr(source, field, value)
    if changes.keys() & {"url", "token"}:
        _check(source)
    if "url" in changes:
        _move(source, old_url, has_new_token="token" in values)
    source.due_at = max(timezone.now(), source.limited_until or source.created_at)
    source.save()
    if changes:
        shown = {field: "changed" if field == "token" else value for field, value in changes.items()}
        record(admin.project, admin.user, Action.SOURCE_CHANGED, source, **shown)
    return source


def _move(source: Source, old_url: str, has_new_token: bool) -> None:
    # Ids and sequence numbers belong to one server. Only a time holds on another.
    source.cursor = {key: value for key, value in source.cursor.items() if key == "time_us"}
    source.succeeded_at, source.failures, source.error = None, 0, ""
    if source.service == Service.BLUESKY or target_of(source.url).origin != target_of(old_url).origin:
        source.watched.all().delete()
        source.limited_until = None
        if not has_new_token:
            source.token = ""  # Or a changed address would hand it to another server.


@transaction.atomic
def remove_source(admin: Member, source: Source) -> None:
    """Its posts stay."""
    admin.project.lock()
    record(admin.project, admin.user, Action.SOURCE_CHANGED, source, change="removed")
    source.delete()
