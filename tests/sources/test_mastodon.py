from datetime import timedelta
from operator import itemgetter

import pytest
from django.db.models import F

from annotation.sources.mastodon import timeline_of
from annotation.sources.models import WatchedStatus


def let_pass(**time):
    WatchedStatus.objects.update(seen_at=F("seen_at") - timedelta(**time), due_at=F("due_at") - timedelta(**time))


@pytest.mark.parametrize(
    ("path", "timeline", "filters"),
    [
        ("", "timelines/public", {}),
        ("/public/local", "timelines/public", {"local": "true"}),
        ("/tags/読書/", "timelines/tag/読書", {}),
        ("/api/v1/timelines/tag/books?remote=true&max_id=5", "timelines/tag/books", {"remote": "true"}),
    ],
)
def test_the_address_is_the_one_that_a_browser_shows(path, timeline, filters):
    assert timeline_of(f"https://social.example{path}") == ("https://social.example/api/v1/", timeline, filters)


def test_a_backlog_longer_than_one_poll_arrives_whole_and_in_order(add, mastodon):
    mastodon.toot("0")
    source = add("mastodon", f"{mastodon.url}/tags/books")
    source.tick()
    for number in range(1, 850):
        mastodon.toot(str(number))
    assert source.poll()["health"] == "behind"
    while source.tick()["health"] == "behind":
        pass
    assert source.texts() == [str(number) for number in range(850)]


def test_filters_and_broken_statuses_do_not_block_the_rest(add, mastodon):
    mastodon.toot("A new game")
    mastodon.toot("A gamer's diary")
    mastodon.toot("Ein neues game", language="de")
    mastodon.toot("A secret game", visibility="private")
    mastodon.toot("A broken game", account=None)
    mastodon.toot("A new FILM", language=None)
    source = add("mastodon", mastodon.url, words="game, film")
    assert itemgetter("filtered", "unreadable")(source.tick()) == (2, 1)
    assert source.texts() == ["A new game", "A new FILM"]


def test_a_share_of_the_authors_can_be_kept(add, mastodon):
    for number in range(40):
        mastodon.toot(str(number))
    assert 10 <= add("mastodon", mastodon.url, percent=50).tick()["added"] <= 30


@pytest.mark.parametrize("remaining", [0, 6])
def test_polling_stops_until_the_rate_limit_resets(add, mastodon, remaining):
    mastodon.toot("Zorvath opens")
    mastodon.remaining = remaining
    source = add("mastodon", mastodon.url)
    assert source.tick()["health"] == "rate_limited"
    assert len(mastodon.requests) == 1 and source.pause == pytest.approx(240, abs=60)
    mastodon.remaining = 300
    assert itemgetter("health", "added")(source.poll()) == ("healthy", 1)


def test_a_server_that_wants_a_token_or_shows_nothing_is_explained(study, add, mastodon):
    mastodon.token, mastodon.disabled = "s3cret", True
    source = add("mastodon", mastodon.url)
    assert "access token" in source.tick()["error"]
    study.admin.api("PATCH", source.path, {"token": "s3cret"})
    assert source.tick()["looks_disabled"]
    assert "The timeline is empty" in study.judge.get("/p/study/sources/").text


def test_a_deleted_status_loses_its_text_and_an_edited_one_changes(add, mastodon):
    first, edited, _, last = (mastodon.toot(text) for text in ("one", "two", "three", "four"))
    source = add("mastodon", mastodon.url)
    source.tick()
    del mastodon.statuses[first["id"]], mastodon.statuses[last["id"]]
    edited |= {"content": "<p>deux</p>", "edited_at": "2025-03-01T10:00:00Z"}
    let_pass(minutes=11)
    assert source.poll()["erased"] == 2
    assert source.texts() == ["", "deux", "three", ""]


def test_a_timeline_that_is_turned_off_erases_nothing(add, mastodon):
    mastodon.toot("one")
    source = add("mastodon", mastodon.url)
    source.tick()
    mastodon.disabled = True
    let_pass(minutes=11)
    assert source.poll()["erased"] == 0 and source.texts() == ["one"]


def test_one_request_vouches_for_a_page_until_the_statuses_are_a_month_old(add, mastodon):
    for number in range(40):
        mastodon.toot(str(number))
    source = add("mastodon", mastodon.url)
    source.tick()
    for days, requests, watched in [(0, 1, 40), (1, 2, 40), (1, 1, 40), (29, 2, 0)]:
        mastodon.requests.clear()
        let_pass(days=days)
        source.poll()
        assert (len(mastodon.requests), WatchedStatus.objects.count()) == (requests, watched)
