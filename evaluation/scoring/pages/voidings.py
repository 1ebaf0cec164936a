"""Finding a teaching to void, and undoing it."""

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from evaluation.scoring.pages.policy_forms import reason_field
from evaluation.scoring.voiding import restore_teaching, void_teaching
from surveys.base.alphabet import Alphabetical
from surveys.base.forms import refusal_on
from surveys.base.paging import page_of, query_text
from surveys.campaigns.models import Campaign
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role, Teaching

MOST_FOUND = 30


@allow(Role.OFFICE)
def voidings(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    voided = campaign.voidings.select_related("teaching__teacher", "teaching__section", "by")
    found: list[Teaching] = []
    if text := query_text(request):
        found += (
            Teaching.objects.filter(boxes__campaign=campaign)
            .filter(
                Q(teacher__name__icontains=text)
                | Q(teacher__number__iexact=text)
                | Q(section__course_name__icontains=text)
                | Q(section__code__icontains=text)
            )
            .exclude(pk__in=campaign.voidings.values("teaching"))
            .select_related("teacher", "section")
            .order_by(Alphabetical("teacher__name"), "pk")[: MOST_FOUND + 1]
        )
    context = {
        "campaign": campaign,
        "found": found[:MOST_FOUND],
        "has_more": len(found) > MOST_FOUND,
        "page": page_of(request, voided.order_by("-pk")),
    }
    return render(request, "office/scoring/voidings.html", context)


@allow(Role.OFFICE)
def change_voiding(
    request: SignedInRequest, campaign_id: int, teaching_id: int, restore: bool = False
) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    teaching = get_object_or_404(Teaching, pk=teaching_id, boxes__campaign=campaign)
    form, back = forms.Form(request.POST or None), reverse("campaign-voidings", args=[campaign.pk])
    form.fields["reason"] = reason_field("" if restore else _("The teacher will read it."))
    if form.is_valid():
        with refusal_on(form):
            change = restore_teaching if restore else void_teaching
            change(campaign, teaching, form.cleaned_data["reason"], request.user)
            messages.success(request, _("Saved. It takes effect in the next run."))
            return redirect(back)
    title = _("Restore this teaching") if restore else _("Void this teaching")
    context = {"form": form, "title": title, "submit": title, "intro": teaching, "back": back}
    return render(request, "shared/form_page.html", context)
