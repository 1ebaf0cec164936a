"""Views load on first use, so a process that serves only pages never imports them."""

from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import path
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from evaluation.site.api.pages import reference
from evaluation.site.api.routes import ROUTES, load_view
from surveys.roster.access import View, public


def _on_first_use(*name: str) -> View:
    # The view itself checks sign-in and CSRF, so that it can refuse in the API's format.
    @public
    @csrf_exempt
    @sensitive_post_parameters()
    def view(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        return load_view(*name)(request, **ids)

    return view


urlpatterns = [
    *(path(route, _on_first_use(view), name=name) for route, view, name in ROUTES),
    path("schema/", _on_first_use("describing.Schema", __package__), name="api-schema"),
    path("docs/", reference, name="api-docs"),
    path("<path:rest>", _on_first_use("account.Nowhere"), name="api-nowhere"),
]
