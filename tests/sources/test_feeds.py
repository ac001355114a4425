from operator import itemgetter

import pytest


def test_each_item_is_stored_once_and_an_unchanged_feed_is_not_sent_again(add, feed):
    feed.publish("Zorvath opens", "urn:news:1")
    feed.publish("An item with no id and no date", date=None)
    feed.publish("An item with a broken date", "urn:news:2", date="soon")
    source = add("feed", feed.url)
    assert itemgetter("health", "added", "unreadable")(source.tick()) == ("healthy", 2, 1)
    assert source.tick()["added"] == 2 and len(feed.requests) == 1
    assert source.poll()["unreadable"] == 1 and feed.requests[-1].headers["If-None-Match"] == '"3"'
    feed.publish("Zorvath closes", "urn:news:3")
    assert itemgetter("added", "unreadable")(source.poll()) == (3, 1)


def test_two_feeds_may_number_their_items_alike(add, feed):
    feed.publish("Zorvath opens", "1")
    add("feed", feed.url).tick()
    feed.items = []
    feed.publish("Quillmere opens", "1")
    source = add("feed", feed.url.replace("127.0.0.1", "localhost"))
    source.tick()
    assert source.texts() == ["Zorvath opens", "Quillmere opens"]


def test_an_outage_is_shown_backed_off_from_and_survived(add, feed):
    feed.publish("Zorvath opens")
    feed.upcoming = [(500, {}, b""), (200, {}, b"<html>Down for maintenance</html>"), (502, {}, b"")]
    source = add("feed", feed.url, interval=500)
    for pause, cause in [(500, "HTTP 500"), (1000, "not an RSS or Atom feed"), (2000, "HTTP 502")]:
        state = source.poll()
        assert state["health"] == "failing" and cause in state["error"]
        assert source.pause == pytest.approx(pause, abs=60)
    assert itemgetter("health", "error", "added")(source.poll()) == ("healthy", "", 1)


def test_not_even_the_admin_polls_before_the_server_allows(study, add, feed):
    feed.upcoming = [(429, {"Retry-After": 7200}, b"")]
    source = add("feed", feed.url)
    assert source.tick()["health"] == "rate_limited"
    study.admin.post(f"/p/study/{source.path}poll/")
    source.tick()
    assert len(feed.requests) == 1 and source.pause == pytest.approx(7200, abs=60)


def test_a_date_in_the_future_becomes_the_time_of_arrival(study, add, feed):
    feed.publish("Zorvath opens", date="2150-01-01T00:00:00Z")
    source = add("feed", feed.url)
    source.tick()
    assert study.project.posts.get().created_at <= source.row.succeeded_at
