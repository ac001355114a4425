import errno
import logging
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponseBase]

_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self';"
    " frame-ancestors 'none'"
)


def behind_proxy(get_response: Handler) -> Handler:
    """Not every proxy names the scheme. Redirecting those to HTTPS would never end, so only a plain "http" is."""

    def assume_https(request: HttpRequest) -> HttpResponseBase:
        request.META.setdefault(*settings.SECURE_PROXY_SSL_HEADER)
        return get_response(request)

    return assume_https


def content_security_policy(get_response: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # Swagger UI styles its elements inline.
        inline_styles = "; style-src 'self' 'unsafe-inline'" if request.path == "/api/docs/" else ""
        response.headers.setdefault("Content-Security-Policy", _POLICY + inline_styles)
        return response

    return add_policy


class Outages(MiddlewareMixin):
    """A database that is down and a disk that is full are no bugs: the client is told to try again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        disk_is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        if not (disk_is_full or isinstance(error, OperationalError | InterfaceError)):
            return None
        logger.error("A request could not be served: %s", error)
        message = _("The database is out of reach, or the disk is full. Try again in a moment.")
        if request.path.startswith("/api/"):
            return JsonResponse({"code": "unavailable", "message": message}, status=503)
        return HttpResponse(render_to_string("500.html", {"message": message}), status=503)
