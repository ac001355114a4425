"""RSS 0.9 to 2.0 and Atom. A post is an item's title, with its link."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml import etree

from annotation.errors import RefusalError
from annotation.formats.markup import words_of
from annotation.formats.rows import Record, post_row

_RDF_ABOUT = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}about"
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# Other vocabularies reuse these names for other things: media:title is a picture's caption.
_VOCABULARIES = (
    "",
    "{http://www.w3.org/2005/Atom}",
    "{http://purl.org/atom/ns#}",
    "{http://purl.org/rss/1.0/}",
    "{http://my.netscape.com/rdf/simple/0.9/}",
    "{http://purl.org/dc/elements/1.1/}",
)
_DATES = ("pubDate", "published", "issued", "date", "updated", "modified")
_TEXTS = ("title", "description", "summary", "content")
_NAMES = {
    vocabulary + name: name
    for vocabulary in _VOCABULARIES
    for name in (*_DATES, *_TEXTS, "guid", "id", "link", "creator", "author", "language")
}
_LOOSE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\d+;|#x[0-9a-fA-F]+;|(?:amp|lt|gt|quot|apos);)", re.S
)
_SUMMARY_LENGTH = 1000


def _root(document: bytes) -> Any:
    # Feeds are often written as HTML, with &nbsp; and AT&T. Escaping those also leaves no entity to expand.
    escaped = _LOOSE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", document.lstrip())
    try:
        root = etree.fromstring(escaped, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise RefusalError(f"This is not a well-formed feed: {error.msg}.", "unreadable") from None
    if root.tag.rpartition("}")[2] not in ("rss", "RDF", "feed"):
        raise RefusalError("This is not an RSS or Atom feed.", "unreadable")
    return root


def _parts(element: Any) -> dict[str, Any]:
    """The first child of each name. Links to comments and enclosures do not count."""
    return {
        name: child
        for child in reversed(element)
        if (name := _NAMES.get(child.tag)) and (name != "link" or child.get("rel", "alternate") == "alternate")
    }


def _first(parts: dict[str, Any], *names: str) -> str | None:
    for name in names:
        if (element := parts.get(name)) is not None:
            inner = element.findtext("{*}name") if len(element) else element.text
            if text := (element.get("href") or inner or "").strip():
                return text
    return None


def _text(parts: dict[str, Any]) -> str:
    """Microblogs give their items no title, so the description stands in."""
    for name in _TEXTS:
        if (element := parts.get(name)) is not None:
            text = "".join(element.itertext()) if len(element) else element.text or ""
            is_html = element.get("type") == "html" or name == "description"
            if text := words_of(text)[:_SUMMARY_LENGTH] if is_html else unescape(text).strip():
                return text
    return ""


def items_of(document: bytes) -> Iterator[tuple[int, Record]]:
    """Each item's line and row."""
    root = _root(document)
    feed = _parts(next(root.iterchildren("{*}channel"), root))
    author, lang = _first(feed, "author", "creator"), _first(feed, "language") or root.get(_XML_LANG)
    for item in root.iter("{*}item", "{*}entry"):
        parts = _parts(item)
        link = _first(parts, "link")
        name = _first(parts, "guid", "id") or item.get(_RDF_ABOUT) or link
        writer = _first(parts, "creator", "author") or author
        yield item.sourceline, post_row(name, _first(parts, *_DATES), _text(parts), writer, [link], lang)


def posts_of(document: bytes) -> list[Record]:
    """An item without a date has None as `created_at`. Raises RefusalError if the document is no feed."""
    return [row for _line, row in items_of(document)]
