"""Only this file's own loopback servers are ever called. Other addresses meet the check as a pure function."""

import gzip
import os
import ssl
import subprocess
import sys
import time
from email.utils import formatdate

import pytest
import trustme

from annotation import outbound
from tests.sources.servers import Site


@pytest.fixture
def site():
    with Site(lambda request: (200, {}, b'{"ok": true}')).running() as running:
        yield running


def refusal(call, *arguments, **options):
    with pytest.raises(outbound.OutboundError) as raised:
        call(*arguments, **options)
    return raised.value


def test_only_public_addresses_pass_the_check():
    private = """127.0.0.1 127.9.9.9 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.7 100.64.0.1 0.0.0.0 224.0.0.1
        255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1
        2002:a00:1:: 64:ff9b::a00:1 64:ff9b:1::1"""
    assert [address for address in private.split() if outbound.is_public(address)] == []
    assert all(map(outbound.is_public, ["93.184.216.34", "2606:2800::1", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "127.1"])
def test_loopback_is_refused_however_it_is_spelled(site, host):
    url = site.url.replace("127.0.0.1", host)
    assert refusal(outbound.get, url).code == "private_address"
    assert refusal(outbound.post, url, b"", headers={}).code == "private_address"
    assert site.requests == []


def test_the_operator_can_allow_private_addresses(site, settings):
    settings.ALLOW_PRIVATE_ADDRESSES = True
    assert outbound.get(f"{site.url}/本?a=1", {"q": "新 作"}).json() == {"ok": True}
    (request,) = site.requests
    assert (request.path, request.query) == ("/%E6%9C%AC", {"a": "1", "q": "新 作"})
    assert request.headers["User-Agent"].startswith("Firstday/")


def test_a_redirect_is_checked_again_and_takes_no_token_to_another_server(site, settings):
    with Site(lambda request: (302, {"Location": site.url}, b"")).running() as first:
        first.upcoming = [(301, {"Location": "/moved"}, b"")]
        assert refusal(outbound.get, first.url, trusted=True, headers=outbound.bearer("t")).code == "private_address"
        assert [request.headers["Authorization"] for request in first.requests] == ["Bearer t"] * 2
        assert site.requests == []
        settings.ALLOW_PRIVATE_ADDRESSES = True
        assert outbound.post(first.url, b"", headers={}).status == 302
        assert outbound.get(first.url, headers=outbound.bearer("t")).status == 200
    assert [request.headers["Authorization"] for request in site.requests] == [None]


@pytest.mark.parametrize(
    "url", ["", "example", "ftp://x", "http://", "http://x:99999", "http://u:p@x", "http://[", "http://a b"]
)
def test_a_malformed_address_is_refused(url):
    assert refusal(outbound.check_url, url).code == "bad_url"


def drip():
    for _ in range(100):
        yield b" "
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ((200, {}, b" " * 1001), "too_large"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 100_000)), "too_large"),
        ((200, {"Content-Encoding": "gzip"}, b"plain"), "unreachable"),
        ((200, {"Content-Length": 500}, b"cut short"), "unreachable"),
        ((302, {"Location": "/again"}, b""), "bad_reply"),
        ((302, {"Location": "file:///nothing"}, b""), "bad_url"),
    ],
    ids=["large", "packed", "not gzip", "cut", "loop", "scheme"],
)
def test_a_bad_reply_is_refused(site, reply, code):
    site.answer = lambda request: reply
    assert refusal(outbound.get, site.url, trusted=True, limit=1000).code == code


def test_a_server_that_drips_bytes_is_cut_off(site):
    site.upcoming = [(200, {}, drip())]
    assert refusal(outbound.get, site.url, trusted=True, seconds=0.2).code == "timeout"


def test_retry_after_is_read_as_seconds_or_a_date():
    assert outbound.seconds_to_wait(formatdate(time.time() + 3600, usegmt=True)) == pytest.approx(3600, abs=60)
    assert list(map(outbound.seconds_to_wait, ["90", "-5", "9" * 30, "soon", ""])) == [90, 0, 86_400, None, None]


def test_https_needs_a_certificate_that_the_system_trusts(tmp_path):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Site(lambda request: (200, {"Content-Encoding": "gzip"}, gzip.compress(b"[1]"))).running(tls) as site:
        assert "CERTIFICATE_VERIFY_FAILED" in str(refusal(outbound.get, site.url, trusted=True))
        code = f"from annotation.outbound import get; print(get({site.url!r}, trusted=True).json())"
        environment = os.environ | {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
        assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"[1]\n"
