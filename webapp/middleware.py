from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # Swagger UI styles its elements inline.
        inline_styles = "; style-src 'self' 'unsafe-inline'" if request.path == "/api/docs/" else ""
        response.headers.setdefault("Content-Security-Policy", _POLICY + inline_styles)
        return response

    return add_policy
