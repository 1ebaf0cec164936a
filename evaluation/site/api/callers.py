"""Who is calling, whether they may, and how often."""

from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions, permissions, throttling
from rest_framework.request import Request

from evaluation.site.api.tokens import find_token
from evaluation.site.models import ApiToken
from surveys.roster.models import Person

REQUESTS_A_MINUTE = 600


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Person, ApiToken]:
        token = find_token(key)
        if token is None:
            raise exceptions.AuthenticationFailed(_("This token is unknown, revoked or expired."))
        return token.person, token


class BrowserAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Any) -> None:
        # Django's own request, because DRF's would parse the body before roles are checked.
        super().enforce_csrf(request._request)


class HasRole(permissions.BasePermission):
    """As `surveys.roster.access.allow`: a view's `roles`, or with none anyone. Others get 404."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, Person):
            return False
        if view.roles and not request.user.has_role(*view.roles):
            raise Http404
        if isinstance(request.auth, ApiToken):
            if not view.takes_tokens:
                raise exceptions.PermissionDenied(
                    _("A token cannot rate. The student must sign in with a browser.")
                )
            if request.auth.read_only and request.method not in permissions.SAFE_METHODS:
                raise exceptions.PermissionDenied(_("This token is read-only."))
        return True


class AccountRate(throttling.UserRateThrottle):
    """Counted in this process's memory: a stored counter would say when a student rated."""

    cache = LocMemCache("api-rates", {"OPTIONS": {"MAX_ENTRIES": 50_000}})

    def get_rate(self) -> str:
        return f"{REQUESTS_A_MINUTE}/minute"
