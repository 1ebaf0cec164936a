from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.template.loader import render_to_string

from evaluation.site.views.failures import failure_reply

# The same for every page, so it is not built anew for each, as django-csp would.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # So that Back shows nothing to the next user of a browser.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def explained_refusals(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        # Gunicorn has no limit, and Django would write a larger upload to a temporary file.
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and float(length) > settings.MOST_REQUEST_BYTES:
            return failure_reply(request, 413)
        response = get_response(request)
        # Signing in again leads here by GET, and Django's own reply is an empty page.
        if isinstance(response, HttpResponseNotAllowed):
            response.content = render_to_string("405.html")
        return response

    return middleware
