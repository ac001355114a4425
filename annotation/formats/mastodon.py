"""Mastodon: statuses from its API, and the outbox.json of an account's archive."""

from collections.abc import Iterator

from annotation.formats.markup import links_of, words_of
from annotation.formats.rows import Record, has, post_row

_OPEN = ("public", "unlisted")
_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")


def is_status(record: Record) -> bool:
    return has(record, "content", "uri") and has(record.get("account"), "acct")


def is_outbox(record: Record) -> bool:
    return "orderedItems" in record or has(record, "type", "actor", "object")


def _text(warning: str | None, html: str) -> str:
    return f"{warning}\n\n{words_of(html)}" if warning else words_of(html)


def post_of(status: Record, key: str = "uri") -> Record | None:
    """None for a private or direct status. Its `uri` is the same on every server; its `id` holds on one only."""
    original = status.get("reblog") or status
    if status.get("visibility") not in _OPEN or original.get("visibility") not in _OPEN:
        return None
    html = original["content"] or ""
    return post_row(
        status[key],
        status["created_at"],
        _text(original.get("spoiler_text"), html),
        status["account"]["acct"],
        links_of(html),
        original.get("language"),
        None if original is status else original[key],
    )


def _is_public(note: Record) -> bool:
    audiences = (note.get("to") or [], note.get("cc") or [])
    return any(
        audience in _EVERYONE if isinstance(audience, str) else any(name in audience for name in _EVERYONE)
        for audience in audiences
    )


def post_of_activity(activity: Record) -> Record | None:
    """None for a private or direct post, and for a boost, of which an archive keeps only the address."""
    note = activity["object"]
    if activity["type"] != "Create" or not isinstance(note, dict) or not _is_public(note):
        return None
    html = note.get("content") or ""
    return post_row(
        note["id"],
        note["published"],
        _text(note.get("summary"), html),
        note.get("attributedTo") or activity["actor"],
        links_of(html),
        next(iter(note.get("contentMap") or ()), None),
    )


def activities_of(record: Record) -> Iterator[Record]:
    yield from record.get("orderedItems", [record])
