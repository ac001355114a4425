"""One thread in each web process serves the workbench's requests.

They take turns at a lock anyway. On one thread and one database connection they find the processor's caches warm, and
run nearly half as fast again as they do spread over many.
"""

import io
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

_QUEUE = re.compile(r"/api/v1/projects/[^/]+/campaigns/\d+/queue/")
_LARGEST_BODY = 100_000


def with_labelling_lane(application: WSGIApplication) -> WSGIApplication:
    lane = ThreadPoolExecutor(1, "labelling")

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        size = int(environ.get("CONTENT_LENGTH") or 0)
        if not (0 < size <= _LARGEST_BODY and _QUEUE.fullmatch(environ["PATH_INFO"])):
            return application(environ, start_response)
        # Read here, so that a slow connection holds up nobody else.
        environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(size))
        return lane.submit(application, environ, start_response).result()

    return route
