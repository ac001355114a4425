from tests.sources.servers import Site
from tests.support.programs import wait_until

API = "/api/v1/projects/live/"


def test_beat_polls_scans_and_delivers_with_no_further_click(instance, mastodon):
    instance.environment["FIRSTDAY_ALLOW_PRIVATE_ADDRESSES"] = "true"
    mastodon.toot("Meet Zorvath, a new puzzle game")
    instance.up()
    token = instance.python(
        "from annotation.projects.tokens import create_token\n"
        "print(create_token(User.objects.create(username='operator', is_superuser=True), 'test'))"
    )

    def api(method, path, body=None):
        status, reply = instance.request(method, path, body, token)
        assert status < 300, reply
        return reply

    api("POST", "/api/v1/projects/", {"slug": "live", "name": "Live"})
    with Site().running() as receiver:
        webhook = api("POST", f"{API}webhooks/", {"url": receiver.url, "events": ["model.promoted"]})
        api("POST", f"{API}webhooks/{webhook['id']}/deliveries/")
        api("POST", f"{API}sources/", {"service": "mastodon", "url": mastodon.url, "discover": False})
        wait_until(lambda: receiver.requests, what="the test message")
    wait_until(lambda: "analyze" in [job["kind"] for job in api("GET", f"{API}jobs/")["results"]], what="the analysis")
    (source,) = api("GET", f"{API}sources/")["results"]
    assert (source["health"], source["added"]) == ("healthy", 1)
