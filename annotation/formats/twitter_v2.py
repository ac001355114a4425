"""Twitter's API v2: its pages and stream, as twarc2 saves them, flattened or not, and twarc-csv's table."""

from collections.abc import Iterator
from html import unescape
from typing import Any

import orjson

from annotation.files.columns import Columns
from annotation.formats.rows import Record, has, post_row
from annotation.formats.twitter_v1 import links_of, without_attachments

_RETWEETED = "referenced_tweets.retweeted.id"
_NEEDED = ("id", "created_at", "text", "author.username", _RETWEETED)
TABLE = Columns(
    tuple((name,) for name in (*_NEEDED, "author.protected", "entities.urls", "lang")), _NEEDED, ids=("id", _RETWEETED)
)
_OWN_KEYS = ("edit_history_tweet_ids", "referenced_tweets", "public_metrics", "__twarc")


def _is_tweet(record: Any) -> bool:
    return has(record, "id", "text") and (
        has(record.get("author"), "username") or any(isinstance(record.get(key), list | dict) for key in _OWN_KEYS)
    )


def is_tweet_or_page(record: Record) -> bool:
    data = record.get("data", record)
    first = data[0] if isinstance(data, list) and data else data
    return _is_tweet(first) or ("includes" in record and has(first, "id", "text"))


def tweets_of(record: Record) -> Iterator[Record]:
    """Each tweet with its author and the tweets that it refers to, as `twarc2 flatten` gives them."""
    if "data" not in record:
        if not record.keys() & {"meta", "errors"}:
            yield record
        return
    included = record.get("includes", {})
    users = {user["id"]: user for user in included.get("users", ())}
    tweets = {tweet["id"]: tweet for tweet in included.get("tweets", ())}
    for tweet in record["data"] if isinstance(record["data"], list) else [record["data"]]:
        referenced = [tweets.get(other["id"], {}) | other for other in tweet.get("referenced_tweets", ())]
        yield tweet | {"author": users.get(tweet.get("author_id")), "referenced_tweets": referenced}


def post_of(tweet: Record) -> Record | None:
    author = tweet.get("author") or {}
    if author.get("protected"):
        return None
    referenced = tweet.get("referenced_tweets") or ()
    retweeted: Record = next((other for other in referenced if other["type"] == "retweeted"), {})
    original = retweeted if "text" in retweeted else tweet
    whole = original.get("note_tweet") or original
    return post_row(
        tweet["id"],
        tweet["created_at"],
        unescape(whole["text"]),
        author.get("username") or tweet.get("author_id"),
        links_of(whole.get("entities")),
        tweet.get("lang"),
        retweeted.get("id"),
    )


def post_of_table_row(row: Record) -> Record | None:
    if row.get("author.protected", "").lower() == "true":
        return None
    return post_row(
        row["id"],
        row["created_at"],
        unescape(row["text"].replace("\\n", "\n")),
        row["author.username"],
        without_attachments(orjson.loads(row.get("entities.urls") or "[]")),
        row.get("lang"),
        row[_RETWEETED],
    )
