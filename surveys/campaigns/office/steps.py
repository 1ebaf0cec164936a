"""The steps in a campaign's life. Those that cannot be undone say so first."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from surveys.base.forms import delete_page, form_page, refusal_as_message
from surveys.base.models import Job
from surveys.campaigns.launching import start_opening
from surveys.campaigns.lifecycle import close_campaign, reopen_campaign
from surveys.campaigns.models import Campaign
from surveys.campaigns.named_ratings import ratings_left
from surveys.campaigns.office.forms import DeadlineForm
from surveys.campaigns.office.requests import held_campaign
from surveys.campaigns.planning import delete_campaign
from surveys.campaigns.response_rates import campaign_totals
from surveys.campaigns.windows import is_over
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role

Step = Callable[[Campaign, Person], Job | None]


@allow(Role.OFFICE)
@require_POST
def take(request: SignedInRequest, campaign_id: int, step: Step) -> HttpResponse:
    """A step that is one press of a button."""
    return _take(request, held_campaign(campaign_id), step)


def _take(request: SignedInRequest, campaign: Campaign, step: Step) -> HttpResponse:
    with refusal_as_message(request):
        if job := step(campaign, request.user):
            return redirect("job", job.pk)
    return redirect("campaign", campaign.pk)


@allow(Role.OFFICE)
def open_now(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if campaign.has_opened:
        return redirect("campaign", campaign.pk)
    return form_page(
        request,
        forms.Form,
        lambda: reverse("job", args=[start_opening(campaign, request.user).pk]),
        title=_("Open %(campaign)s now?") % {"campaign": campaign},
        intro=_("Students can rate at once. Sections with their own dates keep them."),
        warning=_(
            "This cannot be undone. It fixes the questionnaires, the scoring policy and the "
            "threshold of %(threshold)s ballots, and the campaign can no longer be deleted."
        )
        % {"threshold": campaign.threshold},
        submit=_("Open the campaign"),
        back=reverse("campaign", args=[campaign.pk]),
    )


@allow(Role.OFFICE)
def close(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if request.method == "POST":
        return _take(request, campaign, close_campaign)
    if campaign.state != Campaign.State.OPEN:
        return redirect("campaign", campaign.pk)
    context = {
        "campaign": campaign,
        "totals": campaign_totals(campaign),
        "too_few": campaign.boxes.filter(ballots__lt=campaign.threshold).count(),
        "not_begun": campaign.boxes.filter(opens_at__gt=timezone.now()).count(),
        "named_left": len(ratings_left(campaign)),
    }
    return render(request, "office/campaigns/close.html", context)


@allow(Role.OFFICE)
def reopen(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign, summary = held_campaign(campaign_id), reverse("campaign", args=[campaign_id])

    def act(closes_at: datetime) -> str:
        reopen_campaign(campaign, closes_at, request.user)
        return summary

    in_a_week = (timezone.localtime() + timedelta(days=7)).replace(hour=23, minute=59)
    return form_page(
        request,
        DeadlineForm,
        act,
        initial={"closes_at": in_a_week if is_over(campaign.closes_at) else campaign.closes_at},
        title=_("Reopen %(campaign)s") % {"campaign": campaign},
        intro=_(
            "The ballots that are in stay counted, and those who have not answered can do so. "
            "Sections with their own dates keep them."
        ),
        submit=_("Reopen the campaign"),
        back=summary,
    )


@allow(Role.OFFICE)
def delete(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = held_campaign(campaign_id)
    if campaign.has_opened:
        return redirect("campaign", campaign.pk)

    def act() -> str:
        delete_campaign(campaign, request.user)
        return reverse("campaigns")

    warning = _(
        "This cannot be undone. Its section dates and assignments go with it. "
        "The roster and the questionnaires stay."
    )
    back = reverse("campaign", args=[campaign.pk])
    return delete_page(request, campaign, act, warning=warning, back=back)
