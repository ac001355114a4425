"""Reddit's comments and submissions, as in the Pushshift and Arctic Shift dumps."""

import re
from html import unescape

from annotation.formats.rows import Record, has, post_row

_GONE = ("[deleted]", "[removed]")
_URL = re.compile(r"""https?://[^\s<>()\[\]"]*[^\s<>()\[\]".,;:!?*]""")
# Reddit allows 40,000 characters. The start is enough of so long a post.
_LONGEST = 10_000


def is_post(record: Record) -> bool:
    return has(record, "created_utc", "subreddit") and ("body" in record or "title" in record)


def _unless_gone(text: str | None) -> str:
    return "" if text is None or text in _GONE else text


def post_of(record: Record) -> Record | None:
    """None for a post in a private community."""
    if record.get("subreddit_type") == "private":
        return None
    parts = (record["title"], record.get("selftext")) if "title" in record else (record["body"],)
    text = unescape("\n\n".join(filter(None, map(_unless_gone, parts))))
    # The address of a text post is the post itself.
    link = "" if str(record.get("is_self")).lower() == "true" else unescape(record.get("url") or "")
    return post_row(
        record["id"],
        record["created_utc"],
        text[:_LONGEST],
        _unless_gone(record.get("author")),
        [link, *_URL.findall(text)],
        repost_of=(record.get("crosspost_parent") or "").removeprefix("t3_"),
    )
