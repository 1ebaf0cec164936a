"""Replies to failures that no view handled. Those in middleware never reach the API's handler."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.module_loading import import_string


def failure_reply(request: HttpRequest, status: int) -> HttpResponse:
    if request.path_info.startswith("/api/v1/"):  # whose code loads on first use
        reply: HttpResponse = import_string("evaluation.site.api.errors.general_failure")(status)
        return reply
    # Without the request, whose context would need the database.
    page = render_to_string(f"{status}.html", {"limit": settings.MOST_REQUEST_BYTES // 2**20})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure_reply(request, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    return failure_reply(request, 500)
