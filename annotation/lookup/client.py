"""Requests to a MediaWiki Action API, one at a time and as slowly as Wikimedia asks."""

import platform
import time
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotation import outbound
from annotation.lookup.models import Pace
from annotation.outbound import OutboundError

# After each reply, which keeps under 200 requests a minute.
GAP_SECONDS = 0.31
SHORTEST_PAUSE_SECONDS = 5
_LONGEST_BACK_OFF_SECONDS = 3600
_HOLD_SECONDS = 4 * outbound.SECONDS
_POLL_SECONDS = 0.1
# Wikidata sends every claim of an item, and a country has megabytes of them.
_SIZE_LIMIT = 50_000_000


class NotNowError(Exception):
    """The next request may not be sent before this slice of work ends."""


def pause(problem: OutboundError) -> None:
    """Hold all requests back for as long as the server asks, and longer with each failure in a row."""
    pace = Pace.current()
    back_off = min(SHORTEST_PAUSE_SECONDS * 2 ** min(pace.failures, 20), _LONGEST_BACK_OFF_SECONDS)
    until = timezone.now() + timedelta(seconds=max(problem.retry_after or 0, back_off))
    Pace.objects.update(not_before=until, failures=pace.failures + 1, problem=str(problem))


def _read(reply: outbound.Reply) -> dict[str, Any]:
    data = reply.json()
    if not isinstance(data, dict):
        raise OutboundError(_("The reply is not that of a MediaWiki API."), "bad_reply")
    # A refusal for lag, like any other error, comes with HTTP 200.
    if error := data.get("error"):
        code = str(error.get("code") if isinstance(error, dict) else error)[:100]
        raise OutboundError(
            _("The server refused the request: %(code)s.") % {"code": code}, "refused", reply.retry_after
        )
    return data


class Client:
    def __init__(self, contact: str, seconds: float) -> None:
        self._agent = f"{outbound.user_agent()} ({contact}) Python-http.client/{platform.python_version()}"
        self._deadline = time.monotonic() + seconds
        self.requests = 0

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _take_turn(self) -> None:
        while True:
            pace, now = Pace.current(), timezone.now()
            free = Pace.objects.filter(held_until__lte=now, not_before__lte=now)
            wait = (pace.not_before - now).total_seconds()
            if wait <= 0 and free.update(held_until=now + timedelta(seconds=_HOLD_SECONDS)):
                return
            if wait > GAP_SECONDS + max(self.seconds_left, 0) or (wait <= 0 and self.seconds_left < -GAP_SECONDS):
                raise NotNowError
            time.sleep(wait if wait > 0 else _POLL_SECONDS)

    def ask(self, url: str, params: Mapping[str, Any]) -> dict[str, Any]:
        self._take_turn()
        self.requests += 1
        try:
            query = {**params, "format": "json", "maxlag": 5}
            data = _read(outbound.get(url, query, headers={"User-Agent": self._agent}, limit=_SIZE_LIMIT, trusted=True))
        except OutboundError as problem:
            pause(problem)
            raise NotNowError from problem
        else:
            Pace.objects.update(not_before=timezone.now() + timedelta(seconds=GAP_SECONDS))
            return data
        finally:
            Pace.objects.update(held_until=timezone.now())
