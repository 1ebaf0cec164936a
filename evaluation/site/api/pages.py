"""The API's pages in the browser: tokens and the reference."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from evaluation.site.api.tokens import (
    TOKEN_ROLES,
    make_token,
    may_revoke,
    revoke_token,
    tokens_visible_to,
)
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.paging import page_of, sorted_rows
from surveys.campaigns.office.requests import matching
from surveys.roster.access import SignedInRequest, allow, public


class TokenForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("What it is for"),
        max_length=100,
        help_text=gettext_lazy("Such as the name of the program that will use it."),
    )
    may_write = forms.BooleanField(label=gettext_lazy("It may also make changes"), required=False)
    days = forms.IntegerField(
        label=gettext_lazy("Days until it expires"),
        min_value=1,
        max_value=3650,
        initial=365,
        required=False,
        help_text=gettext_lazy("Leave it empty for a token that works until it is revoked."),
    )


@allow(*TOKEN_ROLES)
def token_list(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        typed = form.cleaned_data
        with refusal_on(form):
            secret = make_token(
                request.user, typed["name"], read_only=not typed["may_write"], days=typed["days"]
            )
            form = TokenForm()
    tokens = tokens_visible_to(request.user).select_related("person")
    tokens = tokens.filter(matching(request, "name", "person__name", "person__number"))
    columns = {"name": "name", "person": "person__name", "expires": "expires_at"}
    page = page_of(request, sorted_rows(request, tokens, columns))
    rows = [(token, may_revoke(request.user, token)) for token in page]
    context = {"form": form, "secret": secret, "page": page, "rows": rows}
    return render(request, "system/api_tokens.html", context)


@allow(*TOKEN_ROLES)
@require_POST
def revoke(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(tokens_visible_to(request.user), pk=token_id)
    with refusal_as_message(request):
        revoke_token(token, request.user)
        messages.success(request, _("The token is revoked."))
    return redirect("api-tokens")


@public
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "system/api_reference.html")


urlpatterns = [
    path("", token_list, name="api-tokens"),
    path("<int:token_id>/revoke/", revoke, name="api-token-revoke"),
]
