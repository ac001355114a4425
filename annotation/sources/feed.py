"""Polling an RSS or Atom feed. A feed announces no deletions: old items simply drop off it."""

import hashlib
import zlib

from django.utils import timezone

from annotation import outbound
from annotation.formats.feeds import posts_of
from annotation.sources.harvest import Harvest
from annotation.sources.models import Source

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}

check_address = outbound.check_url


def collect(source: Source, harvest: Harvest) -> None:
    reply = outbound.get(source.url, headers=outbound.bearer(source.token) | harvest.cursor.get("conditions", {}))
    if reply.status == 304:
        return
    host, rows = outbound.target_of(source.url).host, posts_of(reply.check().body)
    seen, marks = set(harvest.cursor.get("items", ())), []
    for row in rows:
        name = row["id"] or hashlib.sha256(f"{row['created_at']}\n{row['text']}".encode()).hexdigest()[:24]
        # A bare number is unique within its own feed only.
        row["id"] = name if ":" in name else f"{host}:{name}"
        row["created_at"] = row["created_at"] or timezone.now().isoformat()
        marks.append(zlib.crc32(name.encode()))
        harvest.counting = marks[-1] not in seen
        with harvest.skipping_bad_record():
            harvest.offer(row)
    given = {condition: reply.headers.get(header) for header, condition in _VALIDATORS.items()}
    conditions = {name: value for name, value in given.items() if isinstance(value, str) and value.isprintable()}
    harvest.cursor = {"conditions": conditions, "items": marks}
