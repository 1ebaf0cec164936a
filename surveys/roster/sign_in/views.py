"""The pages that let someone in."""

from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_POST

from models_engine.scales import is_chinese
from surveys.base.campus import describe_campus
from surveys.base.campus_form import CampusForm
from surveys.base.errors import Refused
from surveys.base.forms import refusal_on
from surveys.base.outbox import can_send_mail
from surveys.roster.access import public
from surveys.roster.models import Person
from surveys.roster.sign_in import forms
from surveys.roster.sign_in.codes import could_be_code, redeem_code
from surveys.roster.sign_in.first_admin import create_first_admin, has_admin, is_first_admin_secret
from surveys.roster.sign_in.links import LINK_MINUTES, find_link, mail_link, redeem_link
from surveys.roster.sign_in.passwords import verify_password
from surveys.roster.sign_in.sessions import begin_session, end_session, next_path, onward


def _page(request: HttpRequest, name: str, status: int = 200, **context: object) -> HttpResponse:
    context |= {"onward": onward(next_path(request)), "can_mail": can_send_mail()}
    return render(request, f"sign_in/{name}.html", context, status=status)


def _begin_and_offer_password(request: HttpRequest, person: Person, offer: bool) -> HttpResponse:
    path = next_path(request)
    destination = reverse("password") + onward(path) if offer else path
    return begin_session(request, person, destination, may_reset=True)


@public
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and request.user.is_authenticated and not settings.DEMO:
        return HttpResponseRedirect(next_path(request) or reverse("home"))
    form = forms.PasswordForm(request.POST or None)
    if form.is_valid():
        name, secret = form.cleaned_data["username"], form.cleaned_data["password"]
        if could_be_code(secret):  # whoever holds a slip takes its code for a password
            with suppress(Refused):
                return _begin_and_offer_password(request, redeem_code(name, secret), offer=True)
        with refusal_on(form):
            return begin_session(request, verify_password(name, secret), next_path(request))
    providers = [
        (f"sign-in-{name}", label, name)
        for name, label, address in (
            ("cas", settings.CAS_LABEL, settings.CAS_URL),
            ("oidc", settings.OIDC_LABEL, settings.OIDC_ISSUER),
        )
        if address
    ]
    return _page(request, "sign_in", form=form, providers=providers, is_set_up=has_admin())


@public
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    return end_session(request)


@public
def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = forms.NameForm(request.POST or None)
    if can_send_mail() and form.is_valid():
        with refusal_on(form):
            mail_link(form.cleaned_data["username"], next_path(request))
            return _page(request, "link_sent", minutes=LINK_MINUTES)
    return _page(request, "ask_for_link", form=form)


@public
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method == "POST" and (person := redeem_link(secret)):
        return _begin_and_offer_password(request, person, offer="reset" in request.POST)
    if token := find_link(secret):
        return _page(request, "follow_link", person=token.person)
    return _page(request, "link_spent", status=404)


@public
def enter_code(request: HttpRequest) -> HttpResponse:
    form = forms.CodeForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            person = redeem_code(form.cleaned_data["username"], form.cleaned_data["code"])
            # The code is gone now, so a password is this person's way back in.
            return _begin_and_offer_password(request, person, offer=True)
    return _page(request, "enter_code", form=form)


@public
def first_admin(request: HttpRequest, secret: str) -> HttpResponse:
    if not is_first_admin_secret(secret):
        return _page(request, "link_spent", status=404, is_first_admin=True)
    form = forms.FirstAdminForm(request.POST or None)
    zone = "Asia/Shanghai" if is_chinese(get_language()) else "UTC"
    initial = {"language": get_language(), "time_zone": zone}
    campus_form = CampusForm(request.POST or None, prefix="campus", initial=initial)
    if form.is_valid() and campus_form.is_valid():
        typed = form.cleaned_data
        with refusal_on(form):
            with transaction.atomic():
                person = create_first_admin(
                    secret, typed["number"], typed["name"], typed["email"], typed["password"]
                )
                describe_campus(**campus_form.cleaned_data)
            return begin_session(request, person)
    return _page(request, "first_admin", form=form, campus_form=campus_form)
