"""The row that every reader gives."""

from collections.abc import Iterable
from typing import Any

Record = dict[str, Any]


def post_row(
    post_id: Any,
    created_at: Any,
    text: str | None,
    author: str | None,
    urls: Iterable[str | None] = (),
    lang: str | None = None,
    repost_of: Any = None,
) -> Record:
    return {
        "id": post_id,
        "created_at": created_at,
        "text": text,
        # On a platform, a picture with no words is a post. In a table, an empty cell is a mistake.
        "may_be_empty": True,
        "author": author,
        "urls": [url for url in dict.fromkeys(urls) if url],
        "lang": lang,
        "repost_of": repost_of,
    }


def has(record: Any, *keys: str) -> bool:
    return isinstance(record, dict) and all(key in record for key in keys)
