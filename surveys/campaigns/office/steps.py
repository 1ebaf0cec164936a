"""The steps in a campaign's life. Those that cannot be undone say so first."""

from collections.abc import Callable
from datetime import timedelta

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from surveys.base.errors import Refused
from surveys.base.models import Job
from surveys.campaigns.launching import schedule_campaign, start_opening, unschedule_campaign
from surveys.campaigns.lifecycle import close_campaign, reopen_campaign
from surveys.campaigns.mailings import send_reminders
from surveys.campaigns.models import Campaign
from surveys.campaigns.named_ratings import ratings_left
from surveys.campaigns.office.forms import DeadlineForm
from surveys.campaigns.office.requests import held_campaign
from surveys.campaigns.planning import delete_campaign
from surveys.campaigns.response_rates import campaign_totals
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role

Step = Callable[[Campaign, Person], Job | None]


def _take(request: SignedInRequest, campaign: Campaign, step: Step) -> HttpResponse:
    try:
        if job := step(campaign, request.user):
            return redirect("job", job.pk)
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect("campaign", campaign.pk) if campaign.pk else redirect("campaigns")


def _ask(request: SignedInRequest, campaign: Campaign, **words: object) -> HttpResponse:
    context = {"form": forms.Form(), "back": reverse("campaign", args=[campaign.pk]), **words}
    return render(request, "shared/form_page.html", context)


@allow(Role.OFFICE)
@require_POST
def schedule(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    return _take(request, held_campaign(campaign_id), schedule_campaign)


@allow(Role.OFFICE)
@require_POST
def unschedule(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    return _take(request, held_campaign(campaign_id), unschedule_campaign)


@allow(Role.OFFICE)
@require_POST
def remind(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    return _take(request, held_campaign(campaign_id), send_reminders)


@allow(Role.OFFICE)
def open_now(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if request.method == "POST":
        return _take(request, campaign, start_opening)
    if campaign.has_opened:
        return redirect("campaign", campaign.pk)
    return _ask(
        request,
        campaign,
        title=_("Open %(campaign)s now?") % {"campaign": campaign},
        intro=_("Students can rate at once. Sections with their own dates keep them."),
        warning=_(
            "This cannot be undone. It fixes the questionnaires, the scoring policy and the "
            "threshold of %(threshold)s ballots, and the campaign can no longer be deleted."
        )
        % {"threshold": campaign.threshold},
        submit=_("Open the campaign"),
    )


@allow(Role.OFFICE)
def close(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if request.method == "POST":
        return _take(request, campaign, close_campaign)
    if campaign.state != Campaign.State.OPEN:
        return redirect("campaign", campaign.pk)
    totals = campaign_totals(campaign)
    context = {
        "campaign": campaign,
        "totals": totals,
        "too_few": campaign.boxes.filter(ballots__lt=campaign.threshold).count(),
        "not_begun": campaign.boxes.filter(opens_at__gt=timezone.now()).count(),
        "named_left": len(ratings_left(campaign)),
    }
    return render(request, "office/campaigns/close.html", context)


@allow(Role.OFFICE)
def reopen(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    in_a_week = (timezone.localtime() + timedelta(days=7)).replace(hour=23, minute=59)
    form = DeadlineForm(request.POST or None, initial={"closes_at": in_a_week})
    if form.is_valid():
        try:
            reopen_campaign(campaign, form.cleaned_data["closes_at"], request.user)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("campaign", campaign.pk)
    return _ask(
        request,
        campaign,
        title=_("Reopen %(campaign)s") % {"campaign": campaign},
        intro=_(
            "The ballots that are in stay counted, and those who have not answered can do so. "
            "Sections with their own dates keep them."
        ),
        form=form,
        submit=_("Reopen the campaign"),
    )


@allow(Role.OFFICE)
def delete(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if request.method == "POST":
        return _take(request, campaign, delete_campaign)
    if campaign.has_opened:
        return redirect("campaign", campaign.pk)
    return _ask(
        request,
        campaign,
        title=_("Delete %(campaign)s?") % {"campaign": campaign},
        warning=_(
            "This cannot be undone. Its section dates and assignments go with it. "
            "The roster and the questionnaires stay."
        ),
        submit=_("Delete the campaign"),
    )
