"""Starting and ending a browser's sign-in, whatever proved who the person is."""

import time
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import rotate_token
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from surveys.roster.models import Person

MAX_NEXT_LENGTH = 500
RESET_SECONDS = 15 * 60
_RESET_UNTIL = "reset_until"
_PROVIDER_SIGN_OUT = "provider_sign_out"


def next_path(request: HttpRequest) -> str:
    """Where the visitor was going, if that is a page of this site."""
    path = request.GET.get("next", "")
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_ours and path.isprintable() and len(path) <= MAX_NEXT_LENGTH else ""


def onward(path: str) -> str:
    """The query from which the next page's `next_path` reads this path."""
    return f"?{urlencode({'next': path})}" if path else ""


def begin_session(
    request: HttpRequest,
    person: Person,
    destination: str = "",
    *,
    may_reset: bool = False,
    provider_sign_out: str = "",
) -> HttpResponse:
    """`may_reset` lets the person choose a password for a short while without giving the old."""
    request.session.flush()
    auth.login(request, person)
    if may_reset:
        request.session[_RESET_UNTIL] = time.time() + RESET_SECONDS
    if provider_sign_out:
        request.session[_PROVIDER_SIGN_OUT] = provider_sign_out
    return with_language(HttpResponseRedirect(destination or reverse("home")), person.language)


def with_language(response: HttpResponse, language: str) -> HttpResponse:
    if language:
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME, language, max_age=settings.LANGUAGE_COOKIE_AGE
        )
    return response


def may_reset_password(request: HttpRequest) -> bool:
    return bool(request.session.get(_RESET_UNTIL, 0) > time.time())


def keep_after_password_change(request: HttpRequest, person: Person) -> None:
    request.session.pop(_RESET_UNTIL, None)
    auth.update_session_auth_hash(request, person)


def end_session(request: HttpRequest) -> HttpResponse:
    # The provider's session ends too, or the next user of the browser is one click from it.
    destination = request.session.get(_PROVIDER_SIGN_OUT) or reverse("sign-in")
    auth.logout(request)
    # With the old token, a ballot sent again from the browser's history would be handed back.
    rotate_token(request)
    return HttpResponseRedirect(destination)
