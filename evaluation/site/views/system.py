"""The outbox, the audit trail and the university's details."""

import re
from collections import Counter

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext_lazy
from django.views.decorators.http import require_POST

from surveys.base.audit import record
from surveys.base.campus import describe_campus
from surveys.base.campus_form import CampusForm
from surveys.base.models import AuditEvent, Campus, Mail
from surveys.base.outbox import can_send_mail, retry_failed_mail
from surveys.base.paging import page_of, query_text
from surveys.campaigns.office.requests import PERSON_WORDS, matching
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


class DaysForm(forms.Form):
    since = forms.DateField(
        label=pgettext_lazy("date", "From"),
        required=False,
        widget=forms.DateInput({"type": "date"}),
    )
    until = forms.DateField(
        label=pgettext_lazy("date", "To"), required=False, widget=forms.DateInput({"type": "date"})
    )


@allow(Role.OFFICE, Role.ADMIN)
def outbox(request: SignedInRequest) -> HttpResponse:
    """Totals by cause. No addresses: who got a reminder says who has not answered."""
    stuck = Mail.objects.exclude(state=Mail.State.SENT).exclude(error="")
    causes = Counter(
        re.sub(r"\S+@\S+", "…", error) for error in stuck.values_list("error", flat=True)
    )
    context = {
        "can_send": can_send_mail(),
        "counts": dict(Mail.objects.values_list("state").annotate(Count("pk"))),
        "causes": causes.most_common(20),
    }
    return render(request, "system/outbox.html", context)


@allow(Role.OFFICE, Role.ADMIN)
@require_POST
def retry_mail(request: SignedInRequest) -> HttpResponse:
    count = retry_failed_mail()
    messages.success(request, _("Messages being tried again: %(count)s.") % {"count": count})
    return redirect("outbox")


@allow(Role.OFFICE, Role.ADMIN)
def audit_trail(request: SignedInRequest) -> HttpResponse:
    events = AuditEvent.objects.select_related("actor", "person").order_by("-pk")
    if action := query_text(request, "action"):
        events = events.filter(action=action)
    people = (f"{who}__{field}" for who in ("actor", "person") for field in PERSON_WORDS)
    events = events.filter(matching(request, "subject", "reason", *people))
    days = DaysForm(request.GET)
    days.is_valid()
    if since := days.cleaned_data.get("since"):
        events = events.filter(at__date__gte=since)
    if until := days.cleaned_data.get("until"):
        events = events.filter(at__date__lte=until)
    actions = AuditEvent.objects.values_list("action", flat=True).distinct()
    choices = [(action, _(action)) for action in sorted(actions, key=_)]
    context = {"page": page_of(request, events), "days": days, "actions": choices}
    return render(request, "system/audit.html", context)


@allow(Role.OFFICE, Role.ADMIN)
def campus_details(request: SignedInRequest) -> HttpResponse:
    form = CampusForm(request.POST or None, instance=Campus.objects.first())
    if form.is_valid():
        describe_campus(**form.cleaned_data)
        zone = form.cleaned_data["time_zone"]
        record(request.user, gettext_noop("Changed the university's details"), zone)
        messages.success(request, _("Saved."))
        return redirect("campus")
    return render(request, "system/campus.html", {"form": form})
