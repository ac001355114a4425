"""Invented records in each platform's shape."""

import json

import pytest

from annotation.corpus.models import Post
from annotation.errors import RefusalError
from annotation.formats import feeds

TEXT, URL, TIME = "Zorvath & friends", "https://example.org/a?b=1&c=2", "2025-03-01T09:30:00Z"
ESCAPED, TWITTER_TIME = "Zorvath &amp; friends", "Sat Mar 01 09:30:00 +0000 2025"
LINKS = {"urls": [{"expanded_url": URL}, {"expanded_url": "https://x.com/mira/status/7/photo/1"}]}
HTML = f'<p>{ESCAPED}<a href="{URL.replace("&", "&amp;")}"></a><a class="u-url mention" href="https://a.example/@b"></a></p>'
PUBLIC = "https://www.w3.org/ns/activitystreams#Public"

V1 = {"id": 1e18, "id_str": "7", "created_at": TWITTER_TIME, "full_text": ESCAPED, "entities": LINKS}
TWEET = V1 | {"user": {"screen_name": "mira"}}
V2 = {"id": "7", "created_at": TIME, "text": ESCAPED, "author_id": "1", "entities": LINKS}
USERS = [{"id": "1", "username": "mira"}]
CAPTURED = {"rest_id": "7", "legacy": V1, "core": {"user_results": {"result": {"core": {"screen_name": "mira"}}}}}
STATUS = {
    "id": "7",
    "uri": "tag:example.org,2025:7",
    "created_at": TIME,
    "content": HTML,
    "visibility": "public",
    "account": {"acct": "mira"},
}
NOTE = {"id": "7", "published": TIME, "content": HTML, "to": [PUBLIC]}
SKEET = {"createdAt": TIME, "text": TEXT, "facets": [{"features": [{"uri": URL}, {"tag": "new"}]}]}
VIEW = {"uri": "7", "author": {"handle": "mira"}, "record": SKEET}
SCRAPED = {"id": 7, "date": TIME, "rawContent": ESCAPED, "renderedContent": "", "user": {"username": "mira"}}
SUBMISSION = {"id": "7", "created_utc": 1740821400.0, "subreddit": "games", "author": "mira", "title": ESCAPED}
RSS = f"""<rss><channel><item><guid>7</guid><title>{TEXT}</title><link>{URL}</link><author>mira</author>
<pubDate>Sat, 01 Mar 2025 04:30:00 EST</pubDate></item></channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><author><name>mira</name></author><entry><id>7</id>
<title type="html">&lt;b>Zorvath&lt;/b> &amp;amp; friends</title><link rel="replies" href="https://example.org/c"/>
<link href="{URL}"/><updated>2026-01-01T00:00:00Z</updated><published>{TIME}</published></entry></feed>"""
TWARC_CSV = f'''id,referenced_tweets.retweeted.id,created_at,text,entities.urls,author.username,edit_history_tweet_ids
7,,{TIME},{ESCAPED},"[""{URL}""]",mira,[]\n'''


def outbox(*notes):
    return {"orderedItems": [{"type": "Create", "actor": "mira", "object": note} for note in notes]}


def event(rkey, operation="create", collection="app.bsky.feed.post"):
    record = {"record": SKEET} if operation == "create" else {}
    commit = {"operation": operation, "collection": collection, "rkey": rkey, **record}
    return {"did": "did:plc:mira", "time_us": 1, "kind": "commit", "commit": commit}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("twitter-v1", [{"limit": {"track": 3}}, TWEET]),
        ("twitter-v2", {"data": [V2], "includes": {"users": USERS}}),
        ("twitter-v2", [{"data": V2, "includes": {"users": USERS}}, {"meta": {"result_count": 0}}]),
        ("twitter-v2", [V2 | {"author": USERS[0]}]),
        ("twarc-csv", TWARC_CSV),
        ("twarc-csv", TWARC_CSV.replace("author.username", "Author Username")),
        ("snscrape", [SCRAPED | {"links": [{"url": URL}]}]),
        ("zeeschuimer", [{"id": 1, "source_platform": "x.com", "data": CAPTURED}]),
        ("mastodon", json.dumps([STATUS])),
        ("mastodon-archive", outbox(NOTE)),
        ("bluesky", {"feed": [{"post": VIEW}]}),
        ("bluesky", {"posts": [VIEW]}),
        ("reddit", [SUBMISSION | {"url": URL, "is_self": False, "selftext": "[removed]"}]),
        ("feed", RSS),
        ("feed", ATOM),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_each_format_is_told_from_its_content(read_posts, name, content):
    found = read_posts(content)
    (post,) = found.posts
    assert (found.format, found.problems) == (name, {})
    assert (post.source_id, post.created_at, post.text, post.author) == ("7", "2025-03-01 09:30:00", TEXT, "mira")
    assert (json.loads(post.urls), post.repost_of) == ([URL], "")
    assert read_posts(content, format=name).posts == found.posts


@pytest.mark.parametrize(
    "content",
    [
        [TWEET | {"id_str": "8", "full_text": "RT @mira: Zor…", "entities": {}, "retweeted_status": TWEET}],
        {
            "data": [V2 | {"id": "8", "text": "RT", "referenced_tweets": [{"type": "retweeted", "id": "7"}]}],
            "includes": {"tweets": [V2]},
        },
        [STATUS | {"id": "8", "content": "", "reblog": STATUS}],
        [SCRAPED | {"id": 8, "rawContent": "RT", "retweetedTweet": SCRAPED}],
        [SUBMISSION | {"id": "8", "crosspost_parent": "t3_7"}],
        [
            {
                "source_platform": "twitter.com",
                "data": CAPTURED
                | {"rest_id": "8", "legacy": V1 | {"full_text": "RT", "retweeted_status_result": {"result": CAPTURED}}},
            }
        ],
    ],
)
def test_a_repost_has_its_own_id_and_the_originals_text(read_posts, content):
    assert [(post.source_id, post.repost_of, post.text) for post in read_posts(content).posts] == [("8", "7", TEXT)]


@pytest.mark.parametrize(
    "content",
    [
        [STATUS | {"visibility": "private"}, STATUS | {"visibility": "direct"}, STATUS | {"visibility": "unlisted"}],
        [STATUS | {"reblog": STATUS | {"visibility": "private"}}, STATUS | {"visibility": None}, STATUS],
        outbox(NOTE | {"to": ["https://a.example/followers"]}, NOTE | {"to": []}, NOTE | {"to": [], "cc": PUBLIC}),
        [V1 | {"user": {"screen_name": "shy", "protected": True}}, {"delete": {}}, TWEET],
        [event("1", collection="app.bsky.feed.like"), {"did": "d", "time_us": 1, "kind": "account"}, event("2")],
    ],
)
def test_what_is_private_or_no_post_is_left_out(read_posts, content):
    found = read_posts(content)
    assert (found.texts, found.left_out, found.problems) == ([TEXT], 2, {})


def test_a_picture_without_words_is_a_post(read_posts):
    assert read_posts([STATUS | {"content": ""}]).texts == [""]


def test_a_broken_record_spoils_only_itself(read_posts):
    found = read_posts([{**STATUS, "account": None}, {"visibility": "public"}, STATUS])
    assert found.texts == [TEXT]
    assert found.problems == {
        1: "it is not a record of Mastodon API",
        2: "it lacks 'content', which a record of Mastodon API has",
    }


def test_the_whole_tweet_wins_over_its_cut_off_copy(shell):
    cut = {key: value for key, value in TWEET.items() if key != "full_text"} | {"text": "Zor…", "truncated": True}
    assert "1 added, 1 known" in shell.load("posts", [cut, TWEET])
    assert Post.objects.get().text == TEXT


def test_a_post_that_the_stream_deletes_loses_its_text(shell):
    shell.load("posts", [event("1"), event("2"), event("1", "delete")])
    assert dict(Post.objects.values_list("source_id", "text")) == {
        "at://did:plc:mira/app.bsky.feed.post/1": "",
        "at://did:plc:mira/app.bsky.feed.post/2": TEXT,
    }


def test_a_feed_expands_no_entities(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hidden")
    declared = f'<!DOCTYPE rss [<!ENTITY outer SYSTEM "{secret.as_uri()}"><!ENTITY inner "hidden">]>'
    (row,) = feeds.posts_of((declared + RSS.replace(TEXT, "&outer;&inner;&nbsp;x")).encode())
    assert row["text"] == "&outer;&inner;\xa0x"


@pytest.mark.parametrize("document", ["<html><body>Not found</body></html>", RSS[:-20]])
def test_what_is_no_feed_is_refused(read_posts, document):
    with pytest.raises(RefusalError, match="feed"):
        read_posts(document)
