"""A campaign's Policy tab."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from evaluation.scoring.campaign_policy import (
    change_needs_reason,
    choose_policy,
    misfits,
    policy_of,
    questionnaires_of,
)
from evaluation.scoring.describing import describe_policy, describe_specifics
from evaluation.scoring.pages.policy_forms import policy_field, reason_field
from evaluation.scoring.policies import latest_policies
from evaluation.scoring.runs import finished_runs
from surveys.base.forms import refusal_on
from surveys.campaigns.models import Campaign
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


@allow(Role.OFFICE)
def campaign_policy(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    policy, is_fixed = policy_of(campaign), change_needs_reason(campaign)
    latest = latest_policies().filter(family=policy.family).first() if policy else None
    form = forms.Form(request.POST or None, initial={"policy": policy})
    form.fields["policy"] = policy_field(including=policy)
    if is_fixed:
        form.fields["reason"] = reason_field(
            _("It goes in the audit trail and is printed on every teacher's report.")
        )
    if form.is_valid():
        with refusal_on(form):
            choose_policy(campaign, by=request.user, **form.cleaned_data)
            messages.success(request, _("The campaign's policy is saved."))
            return redirect("campaign-policy", campaign.pk)
    questionnaires = dict(questionnaires_of(campaign))
    context = {
        "campaign": campaign,
        "policy": policy,
        "newer": latest if latest != policy else None,
        "is_fixed": is_fixed,
        "form": form,
        "problems": misfits(policy, campaign),
        "rules": describe_policy(policy),
        "specifics": [(q, describe_specifics(policy, q)) for q in questionnaires],
        "changes": campaign.policy_choices.exclude(reason="")
        .select_related("policy", "by")
        .order_by("-pk"),
        "run": finished_runs(campaign).first(),
    }
    return render(request, "office/scoring/campaign_policy.html", context)
