"""A campaign's questionnaires, and sections with dates of their own."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.paging import page_of, sorted_rows
from surveys.campaigns.office.forms import QuestionnairesForm, WindowForm
from surveys.campaigns.office.requests import (
    SECTION_WORDS,
    held_campaign,
    in_department,
    matching,
    ticked,
)
from surveys.campaigns.planning import (
    choose_questionnaires,
    rated_sections,
    remove_window,
    set_window,
)
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Role


@allow(Role.OFFICE)
def questionnaires(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    form = QuestionnairesForm(campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            choose_questionnaires(campaign, form.chosen(), request.user)
            messages.success(request, _("Saved."))
            return redirect("campaign", campaign.pk)
    context = {
        "campaign": campaign,
        "form": form,
        "choices": campaign.choices.select_related("questionnaire").order_by("course_type", "pk"),
    }
    return render(request, "office/campaigns/questionnaires.html", context)


@allow(Role.OFFICE)
def windows(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    found = campaign.windows.filter(matching(request, *(f"section__{f}" for f in SECTION_WORDS)))
    columns = {"course": "section__course_name", "opens": "opens_at", "closes": "closes_at"}
    page = page_of(request, sorted_rows(request, found.select_related("section"), columns))
    return render(request, "office/campaigns/windows.html", {"campaign": campaign, "page": page})


@allow(Role.OFFICE)
def add_windows(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    found = rated_sections(campaign.term_id).filter(
        matching(request, *SECTION_WORDS, "course_type"), in_department(request, "department")
    )
    usual = {"opens_at": campaign.opens_at, "closes_at": campaign.closes_at}
    form = WindowForm(request.POST or None, initial=usual)
    chosen = ticked(request, "section")
    if form.is_valid():
        sections = found if "all" in request.POST else found.filter(pk__in=chosen)
        with refusal_on(form):
            set_window(campaign, sections.only("pk"), by=request.user, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("campaign-windows", campaign.pk)
    columns = {"course": "course_name", "department": "department__name", "type": "course_type"}
    context = {
        "campaign": campaign,
        "title": _("Give sections their own dates"),
        "back": reverse("campaign-windows", args=[campaign.pk]),
        "form": form,
        "chosen": chosen,
        "page": page_of(request, sorted_rows(request, found.select_related("department"), columns)),
        "departments": Department.objects.all(),
    }
    return render(request, "office/campaigns/add_windows.html", context)


@allow(Role.OFFICE)
@require_POST
def drop_window(request: SignedInRequest, campaign_id: int, section_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    section = get_object_or_404(campaign.term.sections, pk=section_id)
    with refusal_as_message(request):
        remove_window(campaign, section, request.user)
    return redirect("campaign-windows", campaign.pk)
