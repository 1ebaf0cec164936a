"""The one format of every failure."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.core.signals import got_request_exception
from django.http import Http404, HttpRequest, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.log import log_response
from django.utils.translation import gettext as _
from rest_framework import exceptions

from surveys.base.errors import Refused
from surveys.campaigns.casting import AlreadyAnswered
from surveys.indicators.checking import LayoutRefused
from surveys.indicators.questionnaires import Outdated

CODES = {
    400: "invalid",
    401: "not_authenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    409: "conflict",
    413: "too_large",
    415: "unsupported_media_type",
    422: "refused",
    429: "throttled",
    500: "server_error",
}
MOST_DETAILS = 100

Detail = dict[str, Any]


def failure(status: int, message: str, details: list[Detail] | None = None) -> JsonResponse:
    error = {"code": CODES[status], "message": message, "details": details or []}
    return JsonResponse({"error": error}, status=status, json_dumps_params={"ensure_ascii": False})


def general_failure(status: int) -> JsonResponse:
    """400, 413 or 500, where no more is known."""
    if status == 413:
        message = _("The request is larger than the limit of %(limit)s MB.")
        return failure(413, message % {"limit": settings.MOST_REQUEST_BYTES // 2**20})
    if status == 400:
        return failure(400, _("The request cannot be read, or names a host other than this site."))
    return failure(500, _("Something unexpected went wrong. The server's log has the details."))


def not_found(request: HttpRequest, rest: str = "") -> JsonResponse:
    """The same words whether a thing is missing or hidden."""
    return failure(404, _("There is nothing at this address, or it is not yours to see."))


def reply_to_error(error: Exception, context: dict[str, Any]) -> JsonResponse:
    request = context["request"]._request
    if isinstance(error, Http404 | exceptions.NotFound):
        return not_found(request)
    if isinstance(error, Refused):
        status = 409 if isinstance(error, AlreadyAnswered | Outdated) else 422
        return failure(status, str(error), _reasons(error))
    if isinstance(error, exceptions.ValidationError):
        details = list(islice(_flattened(error.detail), MOST_DETAILS))
        first = ": ".join(filter(None, (details[0]["field"], details[0]["message"])))
        return failure(400, first, details)
    if isinstance(error, exceptions.APIException):
        reply = failure(error.status_code, str(error.detail))
        if challenge := getattr(error, "auth_header", None):
            reply["WWW-Authenticate"] = challenge
        if wait := getattr(error, "wait", None):
            reply["Retry-After"] = str(wait)
        return reply
    if isinstance(error, SuspiciousOperation | MultiPartParserError):
        return failure(400, _("The request has too many fields or files, or cannot be read."))
    # As Django reports it. The log's formatter leaves out what a request to change things sent.
    got_request_exception.send(sender=None, request=request)
    reply = general_failure(500)
    log_response(
        "Internal Server Error: %s", request.path, response=reply, request=request, exception=error
    )
    return reply


def _reasons(refusal: Refused) -> list[Detail]:
    if isinstance(refusal, LayoutRefused):
        return [{"field": "layout", "message": fault} for fault in refusal.faults[:MOST_DETAILS]]
    return []


def _flattened(detail: Any, *path: str) -> Iterator[Detail]:
    """DRF's nested errors, each with a dotted path such as `layout.indicators.0.code`."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _flattened(inner, *path, *([] if key == "non_field_errors" else [str(key)]))
    elif isinstance(detail, list):
        for n, inner in enumerate(detail):
            yield from _flattened(inner, *path, *([] if isinstance(inner, str) else [str(n)]))
    else:
        yield {"field": ".".join(path), "message": str(detail)}
