"""Polling a Mastodon timeline.

The timeline has no marker for a deletion, and the streaming API, which has one, cannot replay what a poll missed.
So stored statuses are looked for again: a page of the timeline vouches for up to 40 at once, and one that is
missing from it is erased only if the server says, asked for it by id, that it is gone.
"""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import outbound
from annotation.errors import RefusalError
from annotation.files.values import id_of
from annotation.formats.mastodon import post_of
from annotation.formats.rows import Record
from annotation.sources.harvest import Harvest
from annotation.sources.models import Source, WatchedStatus

_PAGE = 40
_REQUESTS = 30
# Of a poll's requests, these are kept for deletions, however many new posts wait.
_FOR_CHECKS = 10
# The limit is per account and per IP address, so a few requests are left for whoever shares them.
_SPARED = 5
_LIMIT_WINDOW = 300
_FIRST_CHECK = timedelta(minutes=10)
_WATCHED_FOR = timedelta(days=30)
_PATHS = re.compile(r"(?:/api/v1/timelines)?(?:/tags?/(?P<tag>[^/]+)|/public(?:/(?P<only>local|remote))?)?/?")


def timeline_of(url: str) -> tuple[str, str, dict[str, str]]:
    """The API's root, the timeline's path and its filters, from the address that a browser shows."""
    parts = urlsplit(url)
    if not (found := _PATHS.fullmatch(parts.path)) or parts.fragment:
        raise RefusalError(_("Give a Mastodon server's address, alone or followed by /public/local or /tags/NAME."))
    filters = {name: value for name, value in parse_qsl(parts.query) if name in ("local", "remote", "only_media")}
    if found["only"]:
        filters[found["only"]] = "true"
    path = f"timelines/tag/{found['tag']}" if found["tag"] else "timelines/public"
    return (
        f"{parts.scheme}://{parts.netloc}/api/v1/",
        path,
        filters,
    )


def check_address(url: str) -> None:
    outbound.check_url(url)
    timeline_of(url)


def _seconds_to_reset(reply: outbound.Reply) -> float:
    with suppress(ValueError, TypeError):
        left = datetime.fromisoformat(reply.headers.get("X-RateLimit-Reset", "")) - timezone.now()
        return min(max(left.total_seconds(), 1), outbound.LONGEST_WAIT)
    return _LIMIT_WINDOW


class _Poll:
    def __init__(self, source: Source, harvest: Harvest) -> None:
        self.source, self.harvest, self.now = source, harvest, timezone.now()
        self.root, self.path, self.filters = timeline_of(source.url)
        self.requests_left = _REQUESTS

    def may_ask(self, keeping: int = 0) -> bool:
        """Keeping requests back keeps their share of the time too."""
        harvest = self.harvest
        return harvest.wait is None and self.requests_left > keeping and harvest.seconds_left > keeping / _FOR_CHECKS

    def ask(self, path: str, **params: Any) -> outbound.Reply:
        self.requests_left -= 1
        reply = outbound.get(self.root + path, params, headers=outbound.bearer(self.source.token))
        remaining = reply.headers.get("X-RateLimit-Remaining", "")
        if reply.status == 429 or (str(remaining).isdecimal() and int(remaining) <= _SPARED):
            self.harvest.wait = reply.retry_after or _seconds_to_reset(reply)
        return reply

    def page_after(self, status_id: str) -> dict[str, Record]:
        """Statuses by id, in the order of arrival. Unlike since_id, min_id leaves no gap."""
        reply = self.ask(self.path, limit=_PAGE, **self.filters, **({"min_id": status_id} if status_id else {}))
        if reply.status in (401, 403, 422):
            message = _("The server demands a valid access token with the read:statuses scope (HTTP %d).")
            raise outbound.OutboundError(message % reply.status, "token_needed")
        try:
            return {id_of({"id": status["id"]}, "id"): status for status in reply.json()[::-1]}
        except (TypeError, KeyError, ValueError):
            raise outbound.OutboundError(_("The reply is not a Mastodon timeline."), "bad_reply") from None

    def read_new(self) -> None:
        """Servers filter a page after cutting it, so only an empty one shows that nothing is left."""
        harvest = self.harvest
        harvest.behind = True
        while harvest.behind and self.may_ask(keeping=_FOR_CHECKS):
            start = previous = harvest.cursor.get("min_id", "")
            for status_id, status in self.page_after(start).items():
                with harvest.skipping_bad_record():
                    if post := harvest.offer(post_of(status)):
                        place = {"status_id": status_id, "follows": previous, "uri": post.source_id}
                        self.look_again(WatchedStatus(source=self.source, seen_at=self.now, **place))
                previous = harvest.cursor["min_id"] = status_id
            harvest.behind = previous != start

    def look_again(self, watched: WatchedStatus) -> None:
        """Most deletions come early, so the wait grows with the status's age."""
        age = self.now - watched.seen_at
        if age >= _WATCHED_FOR:
            self.harvest.unwatched.append(watched.pk)
        else:
            watched.due_at = min(self.now + max(_FIRST_CHECK, 2 * age), watched.seen_at + _WATCHED_FOR)
            self.harvest.watched.append(watched)

    def check_stored(self) -> None:
        due = self.source.watched.filter(due_at__lte=self.now).order_by("due_at", "pk")
        vouched: set[str] = set()
        for watched in due[: _REQUESTS * _PAGE]:
            if watched.status_id not in vouched and self.may_ask():
                page = self.page_after(watched.follows)
                for present in self.source.watched.filter(status_id__in=page.keys() - vouched):
                    self.still_there(present, page[present.status_id])
                vouched.update(page)
                if watched.status_id not in page and self.harvest.wait is None:
                    self.ask_about(watched)

    def ask_about(self, watched: WatchedStatus) -> None:
        reply = self.ask(f"statuses/{quote(watched.status_id, safe='')}")
        if reply.status in (404, 410):
            self.harvest.deleted.append(watched.uri)
            self.harvest.unwatched.append(watched.pk)
        elif reply.status != 429:
            self.look_again(watched)

    def still_there(self, watched: WatchedStatus, status: Record) -> None:
        self.look_again(watched)
        if status.get("edited_at"):
            with self.harvest.skipping_bad_record():
                self.harvest.offer(post_of(status), edited=True)


def collect(source: Source, harvest: Harvest) -> None:
    poll = _Poll(source, harvest)
    poll.read_new()
    poll.check_stored()
