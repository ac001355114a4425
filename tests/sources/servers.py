"""Loopback servers written from the services' published contracts. All posts are invented."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

POSTS = "app.bsky.feed.post"
V1, V2 = "/subscribe", "/xrpc/network.bsky.jetstream.subscribeEvents"


@dataclass
class Request:
    path: str
    query: dict
    headers: Message
    body: bytes = b""


class Site:
    """`answer(request)` gives (status, headers, body). A body that is not bytes is sent part by part."""

    def __init__(self, answer=lambda request: (200, {}, b"")):
        self.answer, self.requests = answer, []
        self.upcoming = []  # replies that come before any of `answer`'s

    @contextmanager
    def running(self, tls=None):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                parts, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                site.requests.append(request := Request(parts.path, dict(parse_qsl(parts.query)), self.headers, sent))
                status, headers, body = site.upcoming.pop(0) if site.upcoming else site.answer(request)
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.writelines([body] if isinstance(body, bytes) else body)

            do_POST = do_GET

            def log_message(self, *arguments):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            self.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            try:
                yield self
            finally:
                server.shutdown()


class Feed(Site):
    def __init__(self):
        super().__init__(self._answer)
        self.items = []

    def publish(self, title, guid=None, date="Sat, 01 Mar 2025 09:00:00 GMT"):
        parts = {"title": title, "guid": guid, "pubDate": date}
        self.items.append("".join(f"<{tag}>{text}</{tag}>" for tag, text in parts.items() if text))

    def _answer(self, request):
        etag = f'"{len(self.items)}"'
        if request.headers["If-None-Match"] == etag:
            return 304, {}, b""
        items = "".join(f"<item>{item}</item>" for item in reversed(self.items))
        return 200, {"ETag": etag}, f'<rss version="2.0"><channel>{items}</channel></rss>'.encode()


class Mastodon(Site):
    """Its ids are opaque: only their place in `arrivals` orders them."""

    def __init__(self):
        super().__init__(self._answer)
        self.arrivals, self.statuses = [], {}
        self.token, self.disabled, self.remaining = None, False, 300
        self.reset = datetime.now(UTC) + timedelta(minutes=4)

    def toot(self, text, **fields):
        status_id = f"s{len(self.arrivals) * 7919 % 10007}"
        self.arrivals.append(status_id)
        self.statuses[status_id] = {
            "id": status_id,
            "uri": f"https://social.example/statuses/{status_id}",
            "created_at": "2025-03-01T09:00:00.000Z",
            "visibility": "public",
            "language": "en",
            "content": f"<p>{text}</p>",
            "account": {"acct": f"writer{len(self.arrivals)}"},
        } | fields
        return self.statuses[status_id]

    def _answer(self, request):
        self.remaining -= 1
        limits = {"X-RateLimit-Remaining": max(self.remaining, 0), "X-RateLimit-Reset": self.reset.isoformat()}
        status, body = (429, {"error": "Too many requests"}) if self.remaining < 0 else self._route(request)
        return status, limits, json.dumps(body).encode()

    def _route(self, request):
        if self.token and request.headers["Authorization"] != f"Bearer {self.token}":
            return 401, {"error": "The access token is invalid"}
        if not request.path.startswith("/api/v1/timelines/"):
            found = self.statuses.get(request.path.removeprefix("/api/v1/statuses/"))
            return (200, found) if found else (404, {"error": "Record not found"})
        limit, after = min(int(request.query.get("limit", 20)), 40), request.query.get("min_id")
        later = self.arrivals[self.arrivals.index(after) + 1 :] if after else self.arrivals
        shown = [self.statuses[key] for key in later if key in self.statuses and not self.disabled]
        return 200, (shown[:limit] if after else shown[-limit:])[::-1]


def _microseconds():
    return time.time_ns() // 1000


class Jetstream:
    """Replays from the cursor, and then sends one live event, as a busy network would."""

    def __init__(self):
        self.events, self.requests = [], []
        self.floor = 0  # events before this place have expired
        self.refusal = self.drop_after = None
        self.quiet = False

    def add(self, did, kind, detail, time_us=None):
        self.events.append({"did": did, "time_us": time_us or _microseconds(), "kind": kind, kind: detail})

    def commit(self, operation, rkey, text=None, did="did:plc:ann", **fields):
        record = {"record": {"text": text, "createdAt": "2025-03-01T09:00:00Z", "langs": ["en"]} | fields}
        self.add(did, "commit", {"operation": operation, "collection": POSTS, "rkey": rkey} | (record if text else {}))
        return f"at://{did}/{POSTS}/{rkey}"

    def _admit(self, connection, handshake):
        parts = urlsplit(handshake.path)
        self.requests.append(request := Request(parts.path, dict(parse_qsl(parts.query)), handshake.headers))
        if self.refusal:
            response = connection.respond(self.refusal[0], "")
            response.headers.update(self.refusal[1])
            return response
        if request.path == V2 and "wantedCollections" in request.query:
            return connection.respond(400, '{"error": "InvalidRequest"}')
        if request.path == V2 and int(request.query["cursor"]) <= self.floor:
            return connection.respond(400, '{"error": "CursorTooOld"}')
        return None

    def _frame(self, seq, event, path):
        if path == V1:
            return event
        kind, moment = event["kind"], datetime.fromtimestamp(event["time_us"] / 1e6, UTC).isoformat()
        payload = {"$type": f"network.bsky.jetstream.subscribeEvents#{kind}", "seq": seq, "did": event["did"]}
        detail = event[kind] if kind == "commit" else {kind: event[kind]}
        return {"$type": "message", "payload": payload | {"time": moment} | detail}

    def _stream(self, connection):
        request = self.requests[-1]
        cursor = int(request.query["cursor"])
        if not self.quiet:
            self.add("did:plc:live", "identity", {"handle": "live.example"})
        frames = [
            self._frame(seq, event, request.path)
            for seq, event in enumerate(self.events, 1)
            if seq > self.floor and cursor <= (event["time_us"] if cursor >= 10**15 else seq)
        ]
        if request.path == V2 and self.floor and 10**15 <= cursor < self.events[self.floor]["time_us"]:
            frames.insert(0, {"$type": "message", "payload": {"name": "OutdatedCursor"}})
        with suppress(ConnectionClosed):
            for frame in frames[: self.drop_after]:
                connection.send(json.dumps(frame))
            if self.drop_after is None:
                connection.recv()
            elif request.path == V2:
                connection.send('{"$type": "error", "error": "ConsumerTooSlow"}')

    @contextmanager
    def running(self):
        with serve(self._stream, "127.0.0.1", 0, process_request=self._admit, close_timeout=0.2) as server:
            self.url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}"
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield self
