"""Asking Wikipedia whether pages exist, and when they were created."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.conf import settings

from annotation.lookup.client import Client

TITLES_PER_REQUEST = 50
_TITLE_BYTES = 255
# "|" would split the batch, and "#" would ask for a section of another page.
_FORBIDDEN = re.compile(r"[#<>\[\]|{}\x00-\x1f\x7f\ufffd]")
_ITEM = re.compile(r"Q[1-9][0-9]{0,9}")
_CONTINUATIONS = 20


@dataclass(frozen=True)
class Page:
    title: str
    redirected: bool
    disambiguation: bool
    item: str


def as_title(name: str) -> str:
    """The name as it can be asked for, or "" if no page can have it."""
    title = unicodedata.normalize("NFC", name.removeprefix("#")).strip()
    return "" if _FORBIDDEN.search(title) or len(title.encode()) > _TITLE_BYTES else title


def _query(client: Client, language: str, **params: Any) -> dict[str, Any]:
    return client.ask(settings.WIKIPEDIA_API.replace("{language}", language), {"action": "query", **params})


def _articles(reply: dict[str, Any]) -> Iterable[dict[str, Any]]:
    """A flag such as `missing` is set when its key is there; its value is an empty string."""
    pages = reply["query"].get("pages", {})
    listed = pages.values() if isinstance(pages, dict) else pages
    return (page for page in listed if page.keys().isdisjoint(("missing", "invalid", "special")) and not page.get("ns"))


def find_pages(client: Client, language: str, titles: Sequence[str]) -> dict[str, Page]:
    """For each of up to 50 titles that leads to an article, that article."""
    params = {"titles": "|".join(titles), "redirects": 1, "prop": "pageprops", "ppprop": "disambiguation|wikibase_item"}
    normalized, redirects, properties = dict[str, str](), dict[str, str](), dict[str, dict[str, str]]()
    continuation: dict[str, Any] = {}
    for _request in range(_CONTINUATIONS):
        reply = _query(client, language, **(continuation | params))
        normalized |= {row["from"]: row["to"] for row in reply["query"].get("normalized", ())}
        # A name that redirects to a section is a part of another subject, and has no page.
        redirects |= {
            row["from"]: "" if "tofragment" in row else row["to"] for row in reply["query"].get("redirects", ())
        }
        for page in _articles(reply):
            properties.setdefault(page["title"], {}).update(page.get("pageprops", {}))
        if not (continuation := reply.get("continue", {})):
            break
    else:
        raise ValueError("The continuation does not end.")
    found = {}
    for asked in titles:
        title = start = normalized.get(asked, asked)
        for _hop in redirects:
            title = redirects.get(title, title)
        if (own := properties.get(title)) is not None:
            # One malformed id would fail a whole request to Wikidata.
            item = own["wikibase_item"] if _ITEM.fullmatch(own.get("wikibase_item", "")) else ""
            found[asked] = Page(title, title != start, "disambiguation" in own, item)
    return found


def creation_day(client: Client, language: str, title: str) -> date | None:
    """The day of the oldest revision. This takes one page a request, and its continuation is only more revisions."""
    reply = _query(client, language, titles=title, prop="revisions", rvdir="newer", rvlimit=1, rvprop="timestamp")
    oldest = (revision["timestamp"] for page in _articles(reply) for revision in page.get("revisions", ()))
    return next((datetime.fromisoformat(timestamp).date() for timestamp in oldest), None)
