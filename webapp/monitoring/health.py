from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse

from annotation.jobs.presence import workers_are_up


def healthz(request: HttpRequest) -> JsonResponse:
    """200 while people can label, which needs the database but no worker."""
    try:
        return JsonResponse({"database": True, "workers": workers_are_up()})
    except (DatabaseError, InterfaceError):
        return JsonResponse({"database": False, "workers": False}, status=503)
