"""OpenID Connect's code flow with PKCE, through Authlib."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.common.urls import add_params_to_uri
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.roster.sign_in.providers.identity import TIMEOUT_SECONDS, Identity, ProviderFailed

DISCOVERY = "/.well-known/openid-configuration"


@cache
def _client_of(issuer: str, client_id: str, client_secret: str, scope: str) -> Any:
    """Kept for the process's life, since it holds the provider's endpoints and keys."""
    return OAuth().register(
        "campus",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=issuer.removesuffix(DISCOVERY).rstrip("/") + DISCOVERY,
        client_kwargs={
            "scope": scope if "openid" in scope.split() else f"openid {scope}",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )


@contextmanager
def _talking() -> Iterator[Any]:
    try:
        yield _client_of(
            settings.OIDC_ISSUER,
            settings.OIDC_CLIENT_ID,
            settings.OIDC_CLIENT_SECRET,
            settings.OIDC_SCOPE,
        )
    except AuthlibBaseError as error:
        raise ProviderFailed(repr(error.error)[:100]) from error
    except (requests.RequestException, KeyError, ValueError) as error:
        raise ProviderFailed(type(error).__name__) from error


def sign_in_url(request: HttpRequest, callback: str) -> str:
    with _talking() as client:
        has_sign_out = "end_session_endpoint" in client.load_server_metadata()
        # If we cannot end the provider's session, the browser's next user must not inherit it.
        extra = {} if has_sign_out else {"prompt": "login"}
        return str(client.authorize_redirect(request, callback, **extra).url)


def identify(request: HttpRequest, callback: str) -> Identity:
    claim = settings.OIDC_CLAIM
    wanted = {claim, "email_verified"} if claim == "email" else {claim}
    with _talking() as client:
        metadata = client.load_server_metadata()
        token = client.authorize_access_token(
            request,
            claims_options={
                "iss": {"essential": True, "values": [metadata["issuer"]]},
                "aud": {"essential": True, "values": [client.client_id]},
            },
        )
        claims = token["userinfo"]  # the ID token's claims, verified
        if not wanted <= claims.keys():
            subject, claims = claims["sub"], client.userinfo(token=token)
            if claims["sub"] != subject:
                raise ProviderFailed("the user info is someone else's")
    if claim == "email" and claims.get("email_verified") not in (True, "true"):
        raise Refused(_("Your university account's e-mail address has not been verified."))
    sign_out_url = ""
    if endpoint := metadata.get("end_session_endpoint"):
        sign_out_url = add_params_to_uri(
            endpoint,
            {
                "client_id": client.client_id,
                "id_token_hint": token["id_token"],
                "post_logout_redirect_uri": settings.SITE_URL + reverse("sign-in"),
            },
        )
    return Identity(claims.get(claim), sign_out_url, is_email=claim == "email")
