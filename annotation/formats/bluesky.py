"""Bluesky: Jetstream events, and the post views of getAuthorFeed, searchPosts and the like."""

from collections.abc import Iterator
from typing import Any

from annotation.formats.rows import Record, has, post_row

POSTS = "app.bsky.feed.post"


def is_event(record: Record) -> bool:
    return has(record, "did", "time_us", "kind")


def is_view_or_page(record: Record) -> bool:
    entries = views_of(record)
    first = entries[0] if isinstance(entries, list) and entries else None
    return has(first, "uri", "record") or (isinstance(first, dict) and has(first.get("post"), "uri", "record"))


def _links(record: Record) -> Iterator[str | None]:
    """The text holds only shortened links."""
    for facet in record.get("facets") or ():
        for feature in facet["features"]:
            yield feature.get("uri")
    embed = record.get("embed") or {}
    yield ((embed.get("media") or embed).get("external") or {}).get("uri")


def _row(uri: str, author: str, record: Record, repost_of: str | None = None) -> Record:
    lang = next(iter(record.get("langs") or ()), None)
    return post_row(uri, record["createdAt"], record.get("text"), author, _links(record), lang, repost_of)


def uri_of_event(event: Record) -> str:
    return f"at://{event['did']}/{event['commit']['collection']}/{event['commit']['rkey']}"


def post_of_event(event: Record) -> Record | None:
    """The post that a v1 frame creates or updates. None for a like, a repost, a deletion and any other event."""
    commit = event.get("commit")
    if not commit or commit.get("collection") != POSTS or not commit.get("record"):
        return None
    return _row(uri_of_event(event), event["did"], commit["record"])


def deleted_by(event: Record) -> str | None:
    commit = event.get("commit") or {}
    return uri_of_event(event) if (commit.get("operation"), commit.get("collection")) == ("delete", POSTS) else None


def post_of_view(entry: Record) -> Record:
    """A feed gives a repost no id of its own: it is the original, marked as a repost of itself."""
    view = entry.get("post", entry)
    reposted = (entry.get("reason") or {}).get("$type", "").endswith("#reasonRepost")
    return _row(view["uri"], view["author"]["handle"], view["record"], view["uri"] if reposted else None)


def views_of(record: Record) -> Any:
    return record.get("feed", record.get("posts", [record]))
