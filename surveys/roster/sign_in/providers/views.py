"""Sending a visitor to the campus's sign-on service, and taking them back."""

import logging
from importlib import import_module

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from surveys.base.errors import Refused
from surveys.roster.access import public
from surveys.roster.sign_in.providers.identity import Provider, ProviderFailed, person_identified
from surveys.roster.sign_in.sessions import begin_session, next_path, onward

logger = logging.getLogger(__name__)

_NEXT = "after_provider"


def _provider(name: str) -> Provider:
    """Imported on first use: a site without sign-on need not have its libraries."""
    if not {"cas": settings.CAS_URL, "oidc": settings.OIDC_ISSUER}[name]:
        raise Http404
    return import_module(f"{__package__}.{name}")


def _callback(name: str) -> str:
    return settings.SITE_URL + reverse(f"sign-in-{name}-return")


@public
@require_GET
def leave(request: HttpRequest, name: str) -> HttpResponse:
    provider = _provider(name)
    request.session[_NEXT] = next_path(request)
    try:
        return HttpResponseRedirect(provider.sign_in_url(request, _callback(name)))
    except ProviderFailed as failure:
        return _failed(request, name, failure)


@public
@require_GET
def come_back(request: HttpRequest, name: str) -> HttpResponse:
    try:
        identity = _provider(name).identify(request, _callback(name))
        person = person_identified(identity)
    except ProviderFailed as failure:
        return _failed(request, name, failure)
    except Refused as refusal:
        return _problem(request, str(refusal))
    return begin_session(
        request, person, request.session.get(_NEXT, ""), provider_sign_out=identity.sign_out_url
    )


def _failed(request: HttpRequest, name: str, failure: ProviderFailed) -> HttpResponse:
    logger.warning("Sign-in through %s failed: %s", name.upper(), failure)
    return _problem(
        request,
        _(
            "The university's sign-in service did not confirm who you are. "
            "Try again, or sign in another way."
        ),
    )


def _problem(request: HttpRequest, problem: str) -> HttpResponse:
    """Back to the sign-in page: this address holds a spent ticket, and cannot be reloaded."""
    messages.error(request, problem)
    return HttpResponseRedirect(reverse("sign-in") + onward(request.session.get(_NEXT, "")))
