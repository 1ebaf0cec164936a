from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

# The same for every page, so it is not built anew for each, as django-csp would.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none';"
    " frame-ancestors 'none'"
)


def protective_headers(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        # So that Back shows nothing to the next user of a browser.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware
