"""Reading Bluesky's Jetstream in short turns: connect at the cursor, replay up to the present, and leave."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import orjson
from django.utils.translation import gettext as _
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

from annotation import outbound
from annotation.errors import RefusalError
from annotation.files.values import id_of
from annotation.formats.bluesky import POSTS, post_of_event, uri_of_event
from annotation.formats.rows import Record
from annotation.sources.harvest import Harvest
from annotation.sources.models import Source

V1, V2 = "/subscribe", "/xrpc/network.bsky.jetstream.subscribeEvents"
_SCHEMES = ("wss", "ws")
_SECOND = 1_000_000
# Events are not quite in the order of their times, and two servers see an event at different moments.
_OVERLAP = 5 * _SECOND
_REPLAY = 36 * 3600 * _SECOND
_SILENT_SECONDS = 2
_POSTS_PER_POLL = 10_000


def check_address(url: str) -> None:
    outbound.check_url(url, _SCHEMES)
    if urlsplit(url).path not in (V1, V2):
        raise RefusalError(_("A Jetstream address ends in %(v1)s or %(v2)s.") % {"v1": V1, "v2": V2})


def _address(url: str, cursor: Record) -> str:
    parts = urlsplit(url)
    # A filter on `kinds` would hide deleted accounts.
    ours = ("cursor", "kinds", "collections", "wantedCollections", "compress")
    query = [(name, value) for name, value in parse_qsl(parts.query) if name not in ours]
    query.append(("collections" if parts.path == V2 else "wantedCollections", POSTS))
    query.append(("cursor", cursor.get("seq") or cursor["time_us"] - _OVERLAP))
    return parts._replace(query=urlencode(query), fragment="").geturl()


@contextmanager
def _subscription(url: str) -> Iterator[ClientConnection]:
    protocols = [Subprotocol("xrpc.v1.json")] if urlsplit(url).path == V2 else None
    # The client must send nothing, not even pings.
    options: dict[str, Any] = {"ping_interval": None, "close_timeout": 0.2, "user_agent_header": outbound.user_agent()}
    with outbound.connected(outbound.target_of(url, _SCHEMES), time.monotonic() + outbound.SECONDS) as line:
        try:
            with connect(url, sock=line, subprotocols=protocols, **options) as stream:
                yield stream
        except InvalidStatus as refusal:
            reply = refusal.response
            if reply.status_code == 400 and b"CursorTooOld" in reply.body:
                raise outbound.OutboundError(_("The server no longer has our place."), "cursor_too_old") from None
            wait = outbound.seconds_to_wait("".join(reply.headers.get_all("Retry-After")[:1]))
            raise outbound.status_error(reply.status_code, wait) from None
        except ConnectionClosed:
            raise outbound.OutboundError(_("The server closed the stream.")) from None
        except (WebSocketException, ValueError):  # A redirect, which is not followed, is a ValueError.
            raise outbound.OutboundError(_("The server does not speak Jetstream at this address.")) from None


def _as_v1(payload: Record) -> Record:
    moment = round(datetime.fromisoformat(payload["time"]).timestamp() * _SECOND)
    return payload | {"time_us": moment, "commit": payload if "operation" in payload else None}


def _take(frame: Record, harvest: Harvest) -> None:
    if frame.get("$type") == "error":
        raise outbound.OutboundError(_("The server ended the stream: %.100r") % frame.get("error"))
    if (payload := frame.get("payload")) and "seq" not in payload:
        harvest.gap |= payload.get("name") == "OutdatedCursor"
        return
    event = _as_v1(payload) if payload else frame
    moment, reached = int(event["time_us"]), harvest.cursor["time_us"]
    harvest.cursor = {"time_us": max(moment, reached)} | ({"seq": int(event["seq"])} if payload else {})
    harvest.counting = moment > harvest.source.cursor.get("time_us", 0)
    commit, account = event.get("commit") or {}, event.get("account") or {}
    if commit.get("collection") == POSTS and commit["operation"] == "delete":
        harvest.deleted.append(id_of({"id": uri_of_event(event)}, "id"))
    elif commit:
        harvest.offer(post_of_event(event), edited=commit["operation"] == "update")
    elif account.get("status") == "deleted" and not account["active"]:
        harvest.deleted_accounts.append(id_of(event, "did"))


def _replay(url: str, harvest: Harvest, until: int) -> None:
    with _subscription(_address(url, harvest.cursor)) as stream:
        while True:
            try:
                frame = stream.recv(_SILENT_SECONDS)
            except TimeoutError:
                return
            with harvest.skipping_bad_record():
                _take(orjson.loads(frame), harvest)
            if harvest.cursor["time_us"] > until:
                return
            if not harvest.seconds_left or len(harvest.posts) >= _POSTS_PER_POLL:
                harvest.behind = True
                return


def collect(source: Source, harvest: Harvest) -> None:
    now = time.time_ns() // 1000
    start = harvest.cursor["time_us"] = min(harvest.cursor.get("time_us", now), now)
    try:
        _replay(source.url, harvest, now)
    except outbound.OutboundError as error:
        if error.code != "cursor_too_old":
            raise
        harvest.cursor.pop("seq", None)  # A time that is too old is moved up to the oldest event instead.
        _replay(source.url, harvest, now)
    # Version 1 skips ahead without a word.
    harvest.gap |= urlsplit(source.url).path == V1 and start < now - _REPLAY and harvest.cursor["time_us"] > start
