"""Timing and logging each request. Both go by route, since a path may hold an invitation's or a feed's secret."""

import logging
import time
from http import HTTPMethod

from django.http import HttpRequest, HttpResponseBase
from prometheus_client import Histogram

from webapp.middleware import Handler

logger = logging.getLogger("firstday.requests")

SECONDS = Histogram(
    "firstday_request_seconds",
    "Time until a response begins.",
    ["method", "route", "status"],
    buckets=[0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10],
    registry=None,
)


def observe(get_response: Handler) -> Handler:
    def timed(request: HttpRequest) -> HttpResponseBase:
        start = time.perf_counter()
        response = get_response(request)
        seconds, match = time.perf_counter() - start, request.resolver_match
        # A client must not be able to make up labels without end.
        method = request.method if request.method in HTTPMethod.__members__ else "other"
        facts = {"method": method, "route": f"/{match.route}" if match else "other", "status": response.status_code}
        SECONDS.labels(*facts.values()).observe(seconds)
        details = facts | {"ms": round(seconds * 1000, 1), "project": match and match.kwargs.get("project")}
        logger.info("%s %s %s", *facts.values(), extra=details)
        return response

    return timed
