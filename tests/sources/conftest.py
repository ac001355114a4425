import pytest
from django.utils import timezone

from annotation.jobs.models import JobKind
from annotation.sources.models import Source
from annotation.sources.polling import enqueue_due
from tests.sources.servers import Feed, Jetstream, Mastodon
from tests.support.study import run_jobs


def _server(kind):
    @pytest.fixture
    def server(settings):
        settings.ALLOW_PRIVATE_ADDRESSES = True
        with kind().running() as running:
            yield running

    return server


feed, mastodon, jetstream = _server(Feed), _server(Mastodon), _server(Jetstream)


class Added:
    """A source, driven as the admin and the worker drive it."""

    def __init__(self, study, service, url, **settings):
        self.study = study
        self.key = study.admin.api("POST", "sources/", {"service": service, "url": url, **settings}, 201)["id"]
        self.path = f"sources/{self.key}/"

    @property
    def row(self):
        return Source.objects.get(pk=self.key)

    @property
    def pause(self):
        """Whole seconds until the next poll."""
        return round((self.row.due_at - timezone.now()).total_seconds())

    def tick(self):
        enqueue_due()
        run_jobs(JobKind.POLL_SOURCE)
        return self.study.judge.api("GET", self.path)

    def poll(self):
        """Let the time until the next poll pass."""
        Source.objects.filter(pk=self.key).update(due_at=timezone.now())
        return self.tick()

    def texts(self):
        return list(self.study.project.posts.order_by("pk").values_list("text", flat=True))


@pytest.fixture
def add(study):
    return lambda *arguments, **settings: Added(study, *arguments, **settings)
