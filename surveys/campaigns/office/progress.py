"""How a campaign is going: counts of responses, who has finished, and the classroom's QR code."""

from typing import Any

import segno
from django.conf import settings
from django.core.paginator import Page
from django.db.models import Func, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from surveys.base.campus import is_site_local
from surveys.base.forms import refusal_as_message
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.campaigns.completion import Completion, start_completion_export
from surveys.campaigns.models import Campaign
from surveys.campaigns.office.requests import (
    PERSON_WORDS,
    held_campaign,
    in_department,
    matching,
    teaching_words,
)
from surveys.campaigns.response_rates import (
    DEPARTMENT,
    RATE,
    add_up,
    boxes_visible_to,
    declines_by_box,
    department_rates,
)
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Person, Role
from surveys.roster.models.people import BY_HOME_CLASS


@allow(Role.OFFICE)
def rates(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    context = _rates(request, get_object_or_404(Campaign, pk=campaign_id))
    return render(request, "office/campaigns/rates.html", context)


@allow(Role.HEAD, Role.OFFICE)
def heads_rates(request: SignedInRequest) -> HttpResponse:
    held = Campaign.objects.filter(fingerprint=None).exclude(opened_at=None)
    asked = query_id(request, "campaign")
    campaign = get_object_or_404(held, pk=asked) if asked else held.first()
    context = {"campaigns": held, **(_rates(request, campaign) if campaign else {})}
    return render(request, "office/campaigns/heads_rates.html", context)


def _page_of_ids(request: SignedInRequest, rows: QuerySet[Any]) -> Page[int]:
    """Finding the rows is the costly part, and counting and slicing would each do it again."""
    return page_of(request, list(rows.values_list("pk", flat=True)))


def _rates(request: SignedInRequest, campaign: Campaign) -> dict[str, Any]:
    boxes = boxes_visible_to(request.user, campaign)
    departments = department_rates(boxes)
    declines = declines_by_box(boxes)
    found = boxes.filter(matching(request, *teaching_words("teaching__")))
    if department := query_id(request, "department"):
        found = found.filter(**{DEPARTMENT: department})
    only = query_text(request, "only")
    if only == "few":
        found = found.filter(ballots__lt=campaign.threshold)
    elif only == "declined":
        found = found.filter(pk__in=declines)
    columns = {
        "rate": "rate",
        "course": "teaching__section__course_name",
        "teacher": "teaching__teacher__name",
        "invited": "invited",
        "ballots": "ballots",
    }
    found = sorted_rows(request, found.annotate(rate=RATE), columns)
    page = _page_of_ids(request, found)
    shown = found.filter(pk__in=page).select_related("teaching__teacher", "teaching__section")
    selections = {"few": _("Under the threshold")}
    if not campaign.fingerprint:
        selections["declined"] = _("Did not teach me")
    return {
        "campaign": campaign,
        "selections": selections,
        "totals": add_up(departments),
        "declined": sum(declines.values()),
        "department_rates": departments,
        "departments": [(row.id, row.name) for row in departments],
        "page": page,
        "rows": [(box, declines.get(box.pk, 0)) for box in shown],
    }


@allow(Role.OFFICE)
def completion(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    finished = {"finished": True, "unfinished": False}.get(query_text(request, "status"))
    known = Completion(request.user, campaign)
    students = known.students(finished).filter(
        matching(request, *PERSON_WORDS, "home_class"), in_department(request, "department")
    )
    columns: dict[str, str | Func] = {
        "number": "number",
        "name": "name",
        "department": "department__name",
        "class": BY_HOME_CLASS,
    }
    page = _page_of_ids(request, sorted_rows(request, students, columns))
    shown = known.with_status(Person.objects.filter(pk__in=page).select_related("department"))
    context = {
        "campaign": campaign,
        "page": page,
        "rows": sorted_rows(request, shown, columns),
        "statuses": {"finished": _("Yes"), "unfinished": _("No")},
        "departments": Department.objects.all(),
    }
    return render(request, "office/campaigns/completion.html", context)


@allow(Role.OFFICE)
@require_POST
def export_completion(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    with refusal_as_message(request):
        return redirect("job", start_completion_export(held_campaign(campaign_id), request.user).pk)
    return redirect("campaign", campaign_id)


@allow(Role.OFFICE, Role.HEAD, Role.TEACHER)
def qr_code(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    """The same for every class. It shows no count, which would rise as a watched student taps."""
    campaign = held_campaign(campaign_id)
    if not request.user.is_office and campaign.state != Campaign.State.OPEN:
        raise Http404
    link = settings.SITE_URL + reverse("my-invitations")
    code = segno.make_qr(link, error="m")
    context = {
        "campaign": campaign,
        "link": link,
        "is_local": is_site_local(),
        "code": code.svg_data_uri(omitsize=True, light="white"),
    }
    return render(request, "office/campaigns/qr_code.html", context)
