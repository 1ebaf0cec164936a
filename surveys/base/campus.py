"""The university's name, time zone and language, which nearly every request needs."""

import time
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from surveys.base.models import Campus

FRESH_SECONDS = 5


@lru_cache(maxsize=1)
def _campus_during(period: int) -> Campus:
    return Campus.objects.first() or Campus()


def campus() -> Campus:
    """The campus, at most `FRESH_SECONDS` old. Shared between threads: do not change it."""
    return _campus_during(int(time.monotonic() / FRESH_SECONDS))


def describe_campus(name: str, time_zone: str, language: str) -> None:
    details = {"name": name, "time_zone": time_zone, "language": language}
    Campus.objects.update_or_create(pk=1, defaults=details)
    _campus_during.cache_clear()


def is_site_local() -> bool:
    """Whether the site's address works only on the server itself."""
    return urlsplit(settings.SITE_URL).hostname in ("localhost", "127.0.0.1", "::1")


def campus_time(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware: show and read every time in campus time."""

    def middleware(request: HttpRequest) -> HttpResponse:
        # The health check must answer, and say why, when the database does not.
        if request.path_info != "/healthz":
            timezone.activate(campus().time_zone)
        return get_response(request)

    return middleware
