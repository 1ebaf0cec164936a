"""CAS 2 and 3, through python-cas."""

import secrets
from functools import partial
from typing import Any
from urllib.parse import urlencode

import requests
from cas import CASClient
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from surveys.roster.sign_in.providers.identity import TIMEOUT_SECONDS, Identity, ProviderFailed

_STATE = "cas_state"


def _client(callback: str, state: str) -> Any:
    client = CASClient(
        version=settings.CAS_VERSION,
        server_url=settings.CAS_URL.rstrip("/").removesuffix("/login") + "/",
        service_url=f"{callback}?{urlencode({'state': state})}",
    )
    client.session.get = partial(client.session.get, timeout=TIMEOUT_SECONDS)
    return client


def sign_in_url(request: HttpRequest, callback: str) -> str:
    # Ties the ticket to this browser. Otherwise a link could sign someone in as its sender.
    request.session[_STATE] = state = secrets.token_hex(16)
    return str(_client(callback, state).get_login_url())


def identify(request: HttpRequest, callback: str) -> Identity:
    state = request.session.pop(_STATE, "")
    if not state or not constant_time_compare(state, request.GET.get("state", "")):
        raise ProviderFailed("this browser did not start the sign-in")
    client = _client(callback, state)
    try:
        with client.session:
            user, attributes, _proxy = client.verify_ticket(request.GET.get("ticket", ""))
    # The last four are how the client fails on an answer that is not CAS's XML.
    except (
        requests.RequestException,
        SyntaxError,
        LookupError,
        ValueError,
        AttributeError,
    ) as error:
        raise ProviderFailed(type(error).__name__) from error
    if not user:
        raise ProviderFailed("the ticket was not accepted")
    value = (attributes or {}).get(settings.CAS_ATTRIBUTE) if settings.CAS_ATTRIBUTE else user
    if isinstance(value, str):
        value = value.strip(" \t\r\n")  # some servers indent their XML
    return Identity(value, client.get_logout_url(settings.SITE_URL + reverse("sign-in")))
