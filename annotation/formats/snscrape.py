"""Tweets as snscrape writes them. Its fields were renamed in 2022."""

from html import unescape

from annotation.formats.rows import Record, has, post_row


def is_tweet(record: Record) -> bool:
    return has(record, "date", "renderedContent") and has(record.get("user"), "username")


def post_of(tweet: Record) -> Record | None:
    if tweet["user"].get("protected"):
        return None
    retweeted = tweet.get("retweetedTweet")
    original = retweeted or tweet
    return post_row(
        tweet["id"],
        tweet["date"],
        unescape(original["rawContent"] if "rawContent" in original else original["content"]),
        tweet["user"]["username"],
        original.get("outlinks") or [link["url"] for link in original.get("links") or ()],
        tweet.get("lang"),
        retweeted["id"] if retweeted else None,
    )
