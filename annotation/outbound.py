"""Every call to another server. Users choose the addresses, so a call is bounded in time, size and reach."""

import http.client
import ipaddress
import socket
import ssl
import string
import threading
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode, urljoin, urlsplit

import orjson
from django.conf import settings
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from annotation.errors import RefusalError

HTTP = ("http", "https")
SECONDS = 15
SIZE_LIMIT = 10_000_000
_CONNECT_SECONDS = 5
_REDIRECTS = 5
LONGEST_WAIT = 24 * 3600
_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class OutboundError(RefusalError):
    """No usable reply came. `retry_after` is how many seconds the server asked us to wait, if it did."""

    def __init__(self, message: str, code: str = "unreachable", retry_after: float | None = None) -> None:
        super().__init__(message, code)
        self.retry_after = retry_after


@dataclass(frozen=True)
class Reply:
    url: str  # after any redirects
    status: int
    headers: Message
    body: bytes

    @property
    def retry_after(self) -> float | None:
        return seconds_to_wait(self.headers.get("Retry-After", ""))

    def check(self) -> "Reply":
        if not 200 <= self.status < 300:
            raise status_error(self.status, self.retry_after)
        return self

    def json(self) -> Any:
        try:
            return orjson.loads(self.check().body)
        except orjson.JSONDecodeError:
            raise OutboundError(_("The server's reply is not JSON."), "bad_reply") from None


class Target(NamedTuple):
    scheme: str
    host: str
    port: int
    path: str

    @property
    def origin(self) -> tuple[str, str, int]:
        return self.scheme, self.host, self.port


def status_error(status: int, retry_after: float | None = None) -> OutboundError:
    said = f"{status} {http.client.responses.get(status, '')}".strip()
    code = "rate_limited" if status == 429 else "http_error"
    return OutboundError(_("The server answered HTTP %(status)s.") % {"status": said}, code, retry_after)


def seconds_to_wait(retry_after: str) -> float | None:
    """Read a Retry-After header, which holds seconds or a date. No server can ask for more than a day."""
    with suppress(ValueError, OverflowError):
        moment = parsedate_tz(retry_after)
        return min(max(mktime_tz(moment) - time.time() if moment else int(retry_after), 0), LONGEST_WAIT)
    return None


def backoff(failures: int, first: int, longest: int) -> int:
    """Seconds to wait after so many failures in a row."""
    return min(first * 2 ** (failures - 1), longest)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"} if token else {}


@cache
def user_agent() -> str:
    return f"Firstday/{version('firstday')}"


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms carry an IPv4 address, and lead to it.
        if carried := ip.ipv4_mapped or ip.sixtofour or (ip in _NAT64 and ipaddress.IPv4Address(ip.packed[-4:])):
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def target_of(url: str, schemes: tuple[str, ...] = HTTP) -> Target:
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        path = iri_to_uri((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
    except ValueError:
        raise OutboundError(_("The address is not a valid URL."), "bad_url") from None
    if parts.scheme not in schemes or not host or not host.isprintable() or " " in host:
        starts = ", ".join(f"{scheme}://" for scheme in schemes)
        raise OutboundError(_("The address must name a host and start with one of: %s") % starts, "bad_url")
    if parts.username is not None:
        raise OutboundError(_("The address must not hold a user name or password."), "bad_url")
    return Target(parts.scheme, host, port or _PORTS[parts.scheme], path)


def check_url(url: str, schemes: tuple[str, ...] = HTTP) -> None:
    """Refuse, without asking the network, an address that is sure to be refused later."""
    host = target_of(url, schemes).host
    with suppress(ValueError):  # A name is judged when it has been resolved.
        _check_reach(host, "127.0.0.1" if host == "localhost" else host)


def _check_reach(host: str, address: str) -> None:
    if not (is_public(address) or settings.ALLOW_PRIVATE_ADDRESSES):
        message = _("%s is a private address. The operator can allow those with FIRSTDAY_ALLOW_PRIVATE_ADDRESSES=true.")
        raise OutboundError(message % host, "private_address")


def _connect(target: Target, deadline: float, trusted: bool) -> socket.socket:
    """Resolve once, and connect to an address that was checked: a second look-up could give another."""
    found = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
    addresses = [str(entry[4][0]) for entry in found]
    for address in () if trusted else addresses:
        _check_reach(target.host, address)
    failure: OSError = TimeoutError()
    for address in addresses:
        if (left := deadline - time.monotonic()) > 0:
            try:
                return socket.create_connection((address, target.port), min(left, _CONNECT_SECONDS))
            except OSError as error:
                failure = error
    raise failure


@contextmanager
def connected(target: Target, deadline: float, trusted: bool = False) -> Iterator[socket.socket]:
    """A plain socket that is cut at `deadline` (of time.monotonic), even if the server sends a byte at a time."""

    def cut(line: socket.socket) -> None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    try:
        # TLS takes the socket's descriptor over, so the watchdog holds a copy.
        with _connect(target, deadline, trusted) as line, line.dup() as copy:
            line.settimeout(None)
            watchdog = threading.Timer(deadline - time.monotonic(), cut, [copy])
            watchdog.start()
            try:
                yield line
            finally:
                watchdog.cancel()
                watchdog.join()
        if time.monotonic() >= deadline:
            raise TimeoutError  # A reply that was cut short can look whole.
    except (OSError, http.client.HTTPException, zlib.error) as error:
        if isinstance(error, TimeoutError) or time.monotonic() >= deadline:
            raise OutboundError(_("%s did not answer in time.") % target.host, "timeout") from error
        reason = getattr(error, "strerror", None) or type(error).__name__
        message = _("The connection to %(host)s failed: %(reason)s") % {"host": target.host, "reason": reason}
        raise OutboundError(message) from error


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _body_of(response: http.client.HTTPResponse, limit: int) -> bytes:
    body = response.read(limit + 1)
    if len(body) <= limit and response.length:
        raise http.client.IncompleteRead(body)
    if len(body) <= limit and response.headers.get("Content-Encoding") == "gzip":
        body = zlib.decompressobj(wbits=31).decompress(body, limit + 1)
    if len(body) > limit:
        raise OutboundError(_("The reply is larger than %(limit)d bytes.") % {"limit": limit}, "too_large")
    return body


def _exchange(
    url: str, headers: Mapping[str, str], body: bytes | None, deadline: float, limit: int, trusted: bool
) -> Reply:
    target = target_of(url)
    secure = target.scheme == "https"
    with connected(target, deadline, trusted) as line, closing(http.client.HTTPConnection(*target.origin[1:])) as http1:
        http1.default_port = _PORTS[target.scheme]
        http1.sock = _tls().wrap_socket(line, server_hostname=target.host) if secure else line
        usual = {"User-Agent": user_agent(), "Accept-Encoding": "gzip"}
        http1.request("GET" if body is None else "POST", target.path, body, usual | dict(headers))
        with http1.getresponse() as response:
            return Reply(url, response.status, response.headers, _body_of(response, limit) if limit else b"")


def get(
    url: str,
    params: Mapping[str, Any] | None = None,
    *,
    headers: Mapping[str, str] | None = None,
    seconds: float = SECONDS,
    limit: int = SIZE_LIMIT,
    trusted: bool = False,
) -> Reply:
    """Follow redirects, and return the last reply whatever its status. `seconds` is for the whole call.

    `trusted` says that the operator chose the URL, so it may be private. Neither that nor the Authorization
    header follows a redirect to another server.
    """
    if params:
        url += ("&" if "?" in url else "?") + urlencode(params, doseq=True)
    origin, deadline = target_of(url).origin, time.monotonic() + seconds
    for _hop in range(_REDIRECTS + 1):
        same = target_of(url).origin == origin
        sent = {name: value for name, value in (headers or {}).items() if same or name.lower() != "authorization"}
        reply = _exchange(url, sent, None, deadline, limit, trusted and same)
        if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
            return reply
        try:
            url = urljoin(url, quote(reply.headers["Location"], safe=string.punctuation, encoding="latin-1"))
        except ValueError:
            raise OutboundError(_("The server redirects to an address that is not valid."), "bad_url") from None
    raise OutboundError(_("The server redirects too often."), "bad_reply")


def post(url: str, body: bytes, *, headers: Mapping[str, str], seconds: float = SECONDS) -> Reply:
    """Send `body` to this address alone: a redirect is returned, not followed. The reply's body is not read."""
    return _exchange(url, headers, body, time.monotonic() + seconds, 0, False)
