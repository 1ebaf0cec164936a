from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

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


def size_limit(get_response: Handler) -> Handler:
    """Gunicorn has no limit, and Django would write a larger upload to a temporary file."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = str(request.META.get("CONTENT_LENGTH", ""))
        if length.isdecimal() and float(length) > settings.MOST_REQUEST_BYTES:
            return failure_reply(request, 413)
        return get_response(request)

    return middleware
