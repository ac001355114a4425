"""Paging, the error shape and strict queries for the whole API."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError as ModelValidationError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import RefusalError

_CODES = {401: "not_authenticated", 403: "forbidden", 404: "not_found", 405: "method_not_allowed"}


class Paging(CursorPagination):
    ordering = "id"
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000


class NewestFirst(Paging):
    ordering = "-id"


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is `{"code", "message"}`, with `fields` when particular fields are at fault."""
    if isinstance(error, RefusalError):
        return Response({"code": error.code, "message": str(error)}, status=error.status)
    if isinstance(error, ModelValidationError | ValidationError):
        error = ValidationError(serializers.as_serializer_error(error))
    response = exception_handler(error, context)
    if response is not None:
        if isinstance(error, ValidationError):
            response.data = {"code": "invalid", "message": "The request is not valid.", "fields": response.data}
        else:
            code = _CODES.get(response.status_code, "invalid")
            response.data = {"code": code, "message": response.data["detail"]}
    return response


def filters_in(request: Request) -> dict[str, Any]:
    """The query string without its paging."""
    return {name: value for name, value in request.query_params.items() if name not in ("cursor", "limit")}


def read_query(request: Request, declared: type[serializers.Serializer] = serializers.Serializer) -> dict[str, Any]:
    """Validate the query string. An undeclared filter is refused, since ignoring it would give a wrong result."""
    query = declared(data=request.query_params.dict())
    if unknown := filters_in(request).keys() - set(query.fields):
        raise ValidationError({name: ["Unknown parameter."] for name in sorted(unknown)})
    query.is_valid(raise_exception=True)
    return query.validated_data


def read_body(request: Request, declared: type[serializers.Serializer], **options: Any) -> dict[str, Any]:
    body = declared(data=request.data, **options)
    body.is_valid(raise_exception=True)
    return body.validated_data


def describe_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """A drf-spectacular hook: any operation can fail, and always in the one shape."""
    text = {"type": "string"}
    fields = {"code": text, "message": text, "fields": {"type": "object"}}
    result["components"]["schemas"]["Error"] = {"type": "object", "properties": fields, "required": ["code", "message"]}
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status in (400, 401, 403, 404, 409, 415):
                operation["responses"].setdefault(
                    str(status), {"description": HTTPStatus(status).phrase, "content": content}
                )
    return result


@csrf_exempt
def unknown_route(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"code": "not_found", "message": "There is no such route. Routes end in a slash."}, status=404)
