"""Pages that make sign-in codes. They answer at once, since a job would have to store them."""

from html import escape

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from surveys.base.campus import campus, is_site_local
from surveys.base.files import download
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.paging import query_id
from surveys.base.sheets import Sheet, write_workbook
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role, Section
from surveys.roster.people.forms import CodesForm
from surveys.roster.people.guard import people_visible_to
from surveys.roster.sign_in.codes import Batch, cancel_codes, make_code, make_codes

SLIP = (
    "<div><p><b>{1}</b> {0}</p><p class=hint>{2} <b>{3}</b></p>"
    "<p><code>{4}</code></p><p class=hint>{5}</p></div>"
)


@allow(Role.OFFICE, Role.ADMIN)
def codes(request: SignedInRequest) -> HttpResponseBase:
    form = CodesForm(request.POST or None)
    section = None
    if "section" in request.GET:
        section = get_object_or_404(Section, pk=query_id(request, "section"))
        del form.fields["department"], form.fields["term"]
    if form.is_valid():
        typed = form.cleaned_data
        with refusal_on(form):
            batch = make_codes(
                request.user,
                section or typed["department"],
                students=typed["who"] == "students",
                term=typed.get("term"),
                home_class=typed["home_class"],
                days=typed["days"],
                only_without_password=typed["only_without_password"],
            )
            if "excel" in request.POST:
                return download(_("Sign-in codes") + ".xlsx", _workbook(batch))
            return _printable(request, batch, request.get_full_path())
    context = {"form": form, "section": section, "is_local": is_site_local()}
    return render(request, "office/people/codes.html", context)


@allow(Role.OFFICE, Role.ADMIN)
@require_POST
def person_code(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = get_object_or_404(people_visible_to(request.user), pk=person_id)
    back = reverse("person", args=[person.pk])
    with refusal_as_message(request):
        return _printable(request, make_code(request.user, person), back)
    return redirect(back)


@allow(Role.OFFICE, Role.ADMIN)
@require_POST
def cancel_all(request: SignedInRequest) -> HttpResponse:
    cancel_codes(request.user)
    messages.success(request, _("All unused codes were cancelled."))
    return redirect("codes")


def _until(batch: Batch) -> str:
    return f"{timezone.localtime(batch.expires_at):%Y-%m-%d}"


def _instructions(batch: Batch) -> str:
    with translation.override(campus().language):
        return _(
            "Teaching evaluation: open %(address)s and enter your ID and this code. "
            "It works once, up to and including %(day)s. Show it to nobody."
        ) % {
            "address": settings.SITE_URL + reverse("sign-in-code"),
            "day": _until(batch),
        }


def _printable(request: SignedInRequest, batch: Batch, back: str) -> HttpResponse:
    instructions = escape(_instructions(batch))
    # A template's loop, or Django's escaping, takes seconds over a whole university.
    slips = "".join(SLIP.format(*map(escape, slip), instructions) for slip in batch.slips)
    context = {"slips": mark_safe(slips), "count": len(batch.slips), "back": back}
    return render(request, "office/people/slips.html", context)


def _workbook(batch: Batch) -> bytes:
    until = _until(batch)
    name, code = pgettext("person", "Name"), pgettext("sign-in", "Code")
    columns = [
        _("Student or staff ID"),
        name,
        _("Department"),
        _("Home class"),
        code,
        _("Valid until"),
    ]
    rows = [(*slip, until) for slip in batch.slips]
    return write_workbook([Sheet(_("Sign-in codes"), columns, rows)])
