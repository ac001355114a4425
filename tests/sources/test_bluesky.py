from operator import itemgetter

import pytest

from annotation.corpus.scanning import scan
from annotation.labeling.models import Answer
from annotation.sources.models import Source
from tests.sources.servers import POSTS, V1, V2, Jetstream

both_versions = pytest.mark.parametrize("path", [V1, V2], ids=["v1", "v2"])


@pytest.fixture
def source(add, jetstream, path):
    source = add("bluesky", jetstream.url + path)
    source.tick()
    return source


@both_versions
def test_a_stream_that_breaks_off_is_resumed_without_loss_or_copies(source, jetstream, path):
    for number in range(4):
        jetstream.commit("create", number, f"post {number}")
    jetstream.commit("create", 4, "a post with no date", createdAt=None)
    jetstream.commit("create", 5, "ein Beitrag", langs=["de"])
    jetstream.drop_after = 3
    assert itemgetter("health", "added")(source.poll()) == ("failing", 2)
    jetstream.drop_after = None
    for _ in range(2):
        assert itemgetter("health", "unreadable", "filtered")(source.poll()) == ("healthy", 1, 1)
    assert source.texts() == [f"post {number}" for number in range(4)]
    query = jetstream.requests[-1].query
    assert query["collections" if path == V2 else "wantedCollections"] == POSTS
    assert (int(query["cursor"]) < 10**15) == (path == V2)


@both_versions
def test_a_deleted_post_loses_its_text_for_good_and_its_labels_stay(study, source, jetstream):
    link = {"embed": {"external": {"uri": "https://example.org/zorvath"}}}
    uri = jetstream.commit("create", "a", "Meet Zorvath, a new game", **link)
    source.poll()
    study.load("entities", [{"name": "Zorvath"}])
    scan(study.project)
    campaign = study.campaign(entities=0, preset="solo")
    study.ann.answer_all(campaign, "emerging")
    jetstream.commit("delete", "a")
    jetstream.commit("delete", "never-seen")
    assert source.poll()["erased"] == 1
    jetstream.commit("create", "a", "Meet Zorvath, a new game")
    jetstream.commit("update", "a", "Meet Zorvath again")
    source.poll()
    post = study.project.posts.get(source_id=uri)
    assert (post.text, post.folded, post.urls) == ("", "", [])
    assert Answer.objects.get().marked == [post.pk] and campaign.items.get().verdict == "emerging"


@both_versions
def test_updates_replace_and_a_deleted_account_takes_only_its_own_posts(source, jetstream):
    for did in ("did:plc:ann", "did:plc:anna", "did:plc:bob"):
        jetstream.commit("create", "a", "first", did)
    source.poll()
    jetstream.commit("update", "a", "second", "did:plc:anna")
    jetstream.add("did:plc:ann", "account", {"active": False, "status": "deleted"})
    jetstream.add("did:plc:bob", "account", {"active": False, "status": "deactivated"})
    source.poll()
    assert source.texts() == ["", "second", "first"]


@both_versions
def test_an_outage_longer_than_the_replay_is_shown_as_a_gap(source, jetstream):
    assert source.poll()["gap_at"] is None
    jetstream.commit("create", "a", "expired")
    jetstream.floor = len(jetstream.events)
    jetstream.commit("create", "b", "kept")
    cursor = source.row.cursor
    Source.objects.update(cursor=cursor | {"time_us": cursor["time_us"] - 40 * 3600 * 10**6})
    state = source.poll()
    assert state["health"] == "healthy" and state["gap_at"] and source.texts() == ["kept"]


@pytest.mark.parametrize("path", [V2])
def test_another_server_is_asked_by_time_not_by_sequence_number(study, source):
    with Jetstream().running() as other:
        other.commit("create", "a", "sent meanwhile")
        study.admin.api("PATCH", source.path, {"url": other.url + V2})
        source.tick()
    assert int(other.requests[0].query["cursor"]) > 10**15 and source.texts() == ["sent meanwhile"]


@pytest.mark.parametrize("path", [V2])
def test_refusals_are_obeyed_and_a_quiet_stream_is_healthy(source, jetstream):
    jetstream.refusal = (302, {"Location": jetstream.url + V1})
    assert source.poll()["health"] == "failing" and len(jetstream.requests) == 2
    jetstream.refusal = (429, {"Retry-After": "900"})
    assert source.poll()["health"] == "rate_limited" and source.pause == pytest.approx(900, abs=60)
    jetstream.refusal, jetstream.quiet = None, True
    assert source.poll()["health"] == "healthy"
