"""The list of campaigns, a campaign's summary, and making and changing one."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from surveys.base.forms import form_page
from surveys.base.outbox import can_send_mail
from surveys.base.paging import page_of, query_id, query_text, sorted_rows
from surveys.campaigns.dates import first_opening, last_deadline
from surveys.campaigns.launching import opening_job
from surveys.campaigns.models import Campaign, RaterGroup
from surveys.campaigns.office.forms import NewCampaignForm, SettingsForm
from surveys.campaigns.office.requests import matching
from surveys.campaigns.planning import (
    COPIED,
    SETTINGS,
    change_campaign,
    changeable_settings,
    choose_questionnaires,
    create_campaign,
)
from surveys.campaigns.readiness import check_readiness
from surveys.campaigns.response_rates import campaign_totals, totals_by_campaign
from surveys.campaigns.roster_readiness import sign_in_warning
from surveys.indicators.models import Questionnaire
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role, Term
from surveys.roster.rated import newest_term_with_students

USUAL_LENGTH = timedelta(days=14)


@allow(Role.OFFICE)
def campaign_list(request: SignedInRequest) -> HttpResponse:
    campaigns = Campaign.objects.filter(matching(request, "name", "term__name"))
    if state := query_text(request, "state"):
        campaigns = campaigns.filter(state=state)
    if "sort" in request.GET:
        columns = {"closes": "closes_at", "opens": "opens_at", "name": "name", "term": "term__name"}
        campaigns = sorted_rows(request, campaigns, columns)
    page = page_of(request, campaigns.select_related("term"))
    totals = totals_by_campaign([campaign.pk for campaign in page])
    context = {
        "page": page,
        "rows": [(campaign, totals.get(campaign.pk)) for campaign in page],
        "states": Campaign.State.choices,
        "latest": Campaign.objects.filter(fingerprint=None).exclude(opened_at=None).first(),
    }
    return render(request, "office/campaigns/list.html", context)


@allow(Role.OFFICE)
def summary(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign.objects.select_related("term"), pk=campaign_id)
    context: dict[str, Any] = {
        "campaign": campaign,
        "zone": timezone.get_current_timezone_name(),
        "choices": campaign.choices.select_related("questionnaire").order_by("course_type", "pk"),
        "first_opening": first_opening(campaign),
        "last_deadline": last_deadline(campaign),
        "can_send_mail": can_send_mail(),
    }
    if campaign.state == Campaign.State.OPEN:
        context["sign_in_warning"] = sign_in_warning(campaign)
    if campaign.has_opened:
        context["totals"] = campaign_totals(campaign)
        context["too_few"] = campaign.boxes.filter(ballots__lt=campaign.threshold).count()
        context["mailings"] = campaign.mailings.exclude(messages=0).order_by("-pk")[:10]
    else:
        context["findings"] = findings = check_readiness(campaign)
        context["is_blocked"] = any(finding.blocks for finding in findings)
        context["is_late"] = context["first_opening"] <= timezone.now()
        context["job"] = opening_job(campaign)
    return render(request, "office/campaigns/summary.html", context)


@allow(Role.OFFICE)
def new(request: SignedInRequest) -> HttpResponse:
    if not Term.objects.exists():
        messages.info(request, _("A campaign rates one term. Import the term's roster first."))
        return redirect("roster-import")
    like = Campaign.objects.filter(pk=query_id(request, "like") or 0).first()

    @transaction.atomic
    def act(term: Term, questionnaire: Questionnaire | None = None, **values: Any) -> str:
        campaign = create_campaign(term, request.user, like=like, **values)
        if questionnaire:
            choice = {(RaterGroup.STUDENT.value, ""): questionnaire}
            choose_questionnaires(campaign, choice, request.user)
        return reverse("campaign", args=[campaign.pk])

    intro = _("It starts as a draft. Nobody is invited until it opens.")
    if like:
        intro = _(
            "A copy of %(campaign)s, with its settings, its policy and the newest versions of its "
            "questionnaires. Section dates and assignments belong to their term and are not copied."
        ) % {"campaign": like}
    return form_page(
        request,
        partial(NewCampaignForm, is_copy=like is not None),
        act,
        initial=_suggestion(request, like),
        title=_("New campaign"),
        intro=intro,
        submit=_("Create the draft"),
        back=reverse("campaigns"),
    )


def _suggestion(request: SignedInRequest, like: Campaign | None) -> dict[str, Any]:
    term = Term.objects.filter(pk=query_id(request, "term") or 0).first()
    term = term or newest_term_with_students() or Term.objects.first()
    tomorrow = timezone.localtime() + timedelta(days=1)
    length = USUAL_LENGTH
    if like and not like.fingerprint:
        length = timedelta(days=(like.closes_at - like.opens_at).days)
    only = list(Questionnaire.objects.values_list("pk", flat=True)[:2])
    return {
        "term": term,
        "name": _("Teaching evaluation, %(term)s") % {"term": term},
        "questionnaire": only[0] if len(only) == 1 else None,
        "opens_at": tomorrow.replace(hour=8, minute=0),
        "closes_at": (tomorrow + length).replace(hour=23, minute=59),
        **{name: getattr(like or Campaign(), name) for name in COPIED},
    }


@allow(Role.OFFICE)
def edit(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    back = reverse("campaign", args=[campaign.pk])

    def act(**values: Any) -> str:
        change_campaign(campaign, request.user, **values)
        messages.success(request, _("Saved."))
        return back

    while_open = _("New dates hold at once. Sections with their own dates keep them.")
    return form_page(
        request,
        partial(SettingsForm, only=changeable_settings(campaign)),
        act,
        initial={name: getattr(campaign, name) for name in SETTINGS},
        title=_("Change %(campaign)s") % {"campaign": campaign},
        intro=while_open if campaign.state == Campaign.State.OPEN else "",
        back=back,
    )
