"""Tweets in the shape of Twitter's API v1.1: from that API, an X archive, and Zeeschuimer."""

import re
from collections.abc import Callable, Iterable
from html import unescape
from typing import Any

from annotation.formats.rows import Record, has, post_row

_ATTACHMENT = re.compile(r"https?://(twitter|x)\.com/\w+/status/\d+/(photo|video)/\d")
_RETWEET = re.compile(r"RT @\w+: ")
_USERNAME = re.compile(rb'"username"\s*:\s*"(\w+)"')
# An archive does not say which tweet was retweeted.
_UNKNOWN_ORIGINAL = "unknown"


def without_attachments(urls: Iterable[str | None]) -> list[str]:
    return [url for url in urls if url and not _ATTACHMENT.match(url)]


def links_of(entities: Record | None) -> list[str]:
    return without_attachments(url.get("expanded_url") or url.get("url") for url in (entities or {}).get("urls") or ())


def _id_of(tweet: Record) -> Any:
    """The numeric `id` has often been rounded on its way through JavaScript."""
    return tweet.get("id_str") or tweet["id"]


def is_tweet(record: Record) -> bool:
    return has(record, "created_at") and has(record.get("user"), "screen_name")


def post_of(tweet: Record) -> Record | None:
    """None for a protected account's tweet, and for a stream's notices."""
    if "created_at" not in tweet and tweet.keys() & {"delete", "limit", "scrub_geo", "status_withheld", "warning"}:
        return None
    if tweet["user"].get("protected"):
        return None
    retweeted = tweet.get("retweeted_status")
    original = retweeted or tweet
    whole = original.get("extended_tweet") or original
    row = post_row(
        _id_of(tweet),
        tweet["created_at"],
        unescape(whole["full_text"] if "full_text" in whole else whole["text"]),
        tweet["user"].get("screen_name"),
        links_of(whole.get("entities")),
        tweet.get("lang"),
        _id_of(retweeted) if retweeted else None,
    )
    row["cut_off"] = bool(original.get("truncated")) and "full_text" not in whole
    return row


def is_archived(record: Record) -> bool:
    return has(record.get("tweet"), "id_str") or has(record.get("account"), "accountId")


def owner_of(beside: Callable[[str], bytes]) -> Record:
    """An archive names its author once, in another file."""
    found = _USERNAME.search(beside("account.js"))
    return {"user": {"screen_name": found and found[1].decode()}}


def post_of_archived(record: Record) -> Record | None:
    if "account" in record:
        return None
    row = post_of(record.get("tweet", record) | {"user": record["user"]})
    if row and _RETWEET.match(row["text"]):
        row["repost_of"] = _UNKNOWN_ORIGINAL
    return row


def _from_graphql(result: Record) -> Record:
    """The X website wraps a v1.1 tweet, and keeps its author and a long text elsewhere."""
    result = result.get("tweet", result)
    user = result["core"]["user_results"]["result"]
    tweet = {
        **result["legacy"],
        "id_str": result["rest_id"],
        "user": {**user.get("legacy", {}), **user.get("core", {}), **user.get("privacy", {})},
    }
    if "note_tweet" in result:
        note = result["note_tweet"]["note_tweet_results"]["result"]
        tweet["extended_tweet"] = {"full_text": note["text"], "entities": note.get("entity_set")}
    if "retweeted_status_result" in tweet:
        tweet["retweeted_status"] = _from_graphql(tweet["retweeted_status_result"]["result"])
    return tweet


def is_captured(record: Record) -> bool:
    return has(record, "data", "source_platform") and record["source_platform"] in ("twitter.com", "x.com")


def post_of_captured(record: Record) -> Record | None:
    return post_of(_from_graphql(record["data"]))
