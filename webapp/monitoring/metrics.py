"""Prometheus metrics. All but the requests' times are read from the database, so any web process can answer."""

import os
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from annotation.corpus.models import Stream
from annotation.jobs.kinds import QUEUES, SCHEDULER
from annotation.jobs.models import Job, JobState
from annotation.jobs.presence import live_queues
from annotation.labeling.models import Campaign, CampaignState
from annotation.labeling.progress import TOTALS, progress_of
from annotation.projects.tokens import owner_of_token
from annotation.sources.models import Source
from webapp.monitoring.requests import SECONDS


def _gauge(name: str, meaning: str, labels: list[str], rows: Any) -> Metric:
    """Each row holds the labels' values and then the number."""
    gauge = GaugeMetricFamily(f"firstday_{name}", meaning, labels=labels)
    for *values, number in rows:
        gauge.add_metric(list(map(str, values)), number)
    return gauge


class _Instance(Collector):
    def collect(self) -> Iterator[Metric]:
        served, now = live_queues(), timezone.now()
        yield _gauge("workers", "Live workers.", ["queue"], [(queue, served[queue]) for queue in (*QUEUES, SCHEDULER)])
        jobs = Job.objects.values_list("kind", "state").annotate(Count("pk"))
        yield _gauge("jobs", "Jobs on record.", ["kind", "state"], jobs)
        oldest = Job.objects.filter(state=JobState.QUEUED).aggregate(created=Min("created_at"))["created"] or now
        yield _gauge("job_wait_seconds", "The oldest waiting job's age.", [], [[(now - oldest).total_seconds()]])
        yield _gauge("posts", "Stored posts.", ["project"], Stream.objects.values_list("project__slug", "posts"))
        failing = Source.objects.filter(active=True).values_list("project__slug", "pk", "failures")
        yield _gauge("source_failures", "Failed polls in a row.", ["project", "source"], failing)
        campaigns = Campaign.objects.filter(desk=False).exclude(state=CampaignState.CLOSED).select_related("project")
        progress = [(campaign.project.slug, campaign.pk, progress_of(campaign)) for campaign in campaigns]
        for total in TOTALS:
            rows = [(project, campaign, getattr(totals, total)) for project, campaign, totals in progress]
            yield _gauge(f"campaign_{total}", "Of a campaign that is not closed.", ["project", "campaign"], rows)


def _may_read(request: HttpRequest) -> bool:
    secret = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if settings.METRICS_TOKEN and constant_time_compare(secret, settings.METRICS_TOKEN):
        return True
    user = owner_of_token(secret) if secret else request.user
    return user is not None and user.is_superuser


def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_read(request):
        refusal = "Send FIRSTDAY_METRICS_TOKEN, or an operator's API token, as a bearer token.\n"
        return HttpResponse(refusal, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Instance())
    registry.register(MultiProcessCollector(None) if "PROMETHEUS_MULTIPROC_DIR" in os.environ else SECONDS)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_PLAIN_0_0_4)
