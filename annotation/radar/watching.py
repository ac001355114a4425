"""A person's visits, saved filters and feed address."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode

from annotation.projects.models import Member
from annotation.projects.tokens import digest_of
from annotation.radar.filters import RadarFilter
from annotation.radar.models import SavedFilter, Watcher

# Reloading or paging within this time is the same visit, so "since my last visit" does not empty itself.
VISIT = timedelta(hours=1)


def watcher_of(member: Member) -> Watcher:
    return Watcher.objects.get_or_create(project=member.project, user=member.user)[0]


def note_visit(member: Member) -> Watcher:
    watcher, now = watcher_of(member), timezone.now()
    if watcher.seen_at and now - watcher.seen_at > VISIT:
        watcher.previous_visit = watcher.seen_at
    watcher.seen_at = now
    watcher.save(update_fields=["seen_at", "previous_visit"])
    return watcher


def save_filter(member: Member, name: str, values: Mapping[str, Any]) -> SavedFilter:
    query = urlencode({field: values[field] for field in RadarFilter.base_fields if values.get(field)})
    return watcher_of(member).filters.update_or_create(name=name, defaults={"query": query})[0]


def new_feed_path(member: Member) -> str:
    """Feed readers cannot log in, so the address is the secret. A new one revokes the old."""
    watcher, secret = watcher_of(member), secrets.token_urlsafe(24)
    watcher.feed_digest = digest_of(secret)
    watcher.save(update_fields=["feed_digest"])
    return reverse("radar_feed", args=[secret])
