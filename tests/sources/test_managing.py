from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from annotation.jobs.models import JobKind, JobState
from annotation.sources.models import Source
from annotation.sources.polling import enqueue_due
from tests.sources.servers import V1
from tests.support.study import run_jobs

PAGE = "/p/study/sources/"


def test_a_source_is_added_edited_paused_and_removed_on_the_page(study, feed):
    feed.publish("Zorvath opens")
    form = {"service": "feed", "url": feed.url, "percent": 100, "token": "s3cret", "discover": "on"}
    assert "No live sources yet" in study.admin.get(PAGE).text
    assert "Not read yet" in study.admin.post(PAGE, form, follow=True).text
    assert "already has a source" in study.admin.post(PAGE, form).text
    source = Source.objects.get()
    assert source.project.discovering
    study.admin.post(f"{PAGE}{source.pk}/pause/")
    enqueue_due()
    assert not study.project.jobs.filter(kind=JobKind.POLL_SOURCE).exists()
    study.admin.post(f"{PAGE}{source.pk}/", form | {"token": "", "words": "zorvath"})
    study.admin.post(f"{PAGE}{source.pk}/poll/")
    enqueue_due()
    run_jobs(JobKind.POLL_SOURCE)
    assert "Healthy" in study.judge.get(PAGE).text and feed.requests[0].headers["Authorization"] == "Bearer s3cret"
    study.admin.post(f"{PAGE}{source.pk}/remove/")
    assert not Source.objects.exists() and study.project.posts.count() == 1


def test_a_token_is_never_shown_again_nor_sent_to_another_server(study, add, feed, mastodon):
    source = add("feed", feed.url, token="s3cret", discover=False)
    assert study.admin.api("PATCH", source.path, {"token": "s3cret-2"})["has_token"]
    paths = [PAGE, f"{PAGE}{source.key}/", "/p/study/activity/", f"{study.admin.root}sources/"]
    assert [path for path in paths if "s3cret" in study.admin.get(path).text] == []
    assert not study.admin.api("PATCH", source.path, {"url": mastodon.url})["has_token"]
    source.tick()
    assert mastodon.requests[0].headers["Authorization"] is None and not source.row.project.discovering


def test_bad_settings_are_refused_with_their_cause(study):
    cases = [
        ({"service": "feed", "url": "example.org/feed"}, "start with"),
        ({"service": "feed", "url": "http://127.0.0.1/feed"}, "private address"),
        ({"service": "feed", "url": "https://example.org", "token": "a\nb"}, "no spaces"),
        ({"service": "mastodon", "url": "https://example.org/@ann"}, "/tags/NAME"),
        ({"service": "bluesky", "url": "wss://example.org/"}, "/subscribe"),
    ]
    for body, cause in cases:
        assert cause in str(study.admin.api("POST", "sources/", body, 400))
    assert not Source.objects.exists()


@pytest.mark.parametrize(("service", "path"), [("feed", ""), ("bluesky", V1)])
def test_the_address_is_checked_at_every_poll(add, feed, jetstream, settings, service, path):
    server = jetstream if path else feed
    source = add(service, server.url + path)
    settings.ALLOW_PRIVATE_ADDRESSES = False
    assert "private address" in source.tick()["error"] and server.requests == []


def test_only_the_projects_admins_change_sources(study, other_study, add, feed):
    source = add("feed", feed.url)
    study.ann.api("GET", source.path, status=403)
    for person, status in [(study.judge, 403), (other_study.admin, 404)]:
        person.api("PATCH", source.path, {"active": False}, status)
        person.api("DELETE", source.path, status=status)
        assert person.post(f"/p/{person.member.project.slug}/{source.path}remove/").status_code == status
    assert source.row.active
    study.admin.api("DELETE", source.path, status=204)


def test_new_posts_are_analysed_no_faster_than_the_analysis_keeps_up(study, add, feed):
    def scans_after_a_new_post():
        feed.publish(f"Zorvath, part {len(feed.items)}")
        source.poll()
        return study.project.jobs.filter(kind=JobKind.SCAN).count()

    study.load("entities", [{"name": "Zorvath"}])
    source, jobs, now = add("feed", feed.url), study.project.jobs, timezone.now()
    assert [scans_after_a_new_post(), scans_after_a_new_post()] == [1, 1]
    run_jobs(JobKind.SCAN)
    assert study.entity("Zorvath").post_count == 2
    analyses = jobs.filter(kind=JobKind.ANALYZE)
    jobs.update(created_at=F("created_at") - timedelta(hours=1))
    assert analyses.update(state=JobState.DONE, started_at=now - timedelta(minutes=10), finished_at=now)
    assert scans_after_a_new_post() == 1
    analyses.update(started_at=now - timedelta(minutes=31), finished_at=now - timedelta(minutes=21))
    enqueue_due()
    assert jobs.filter(kind=JobKind.SCAN).count() == 2
