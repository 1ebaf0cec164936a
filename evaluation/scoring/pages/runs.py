"""A campaign's Runs tab."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from evaluation.scoring.campaign_policy import policy_of
from evaluation.scoring.describing import policy_title
from evaluation.scoring.models import Run
from evaluation.scoring.pages.settings_form import SettingsForm
from evaluation.scoring.runs import (
    finished_runs,
    is_outdated,
    last_number,
    reusable_runs,
    start_run,
)
from evaluation.scoring.wording import model_names, preset_names, setting_names
from models_engine.rules import ModelSettings
from surveys.base.forms import refusal_on
from surveys.base.models import Job
from surveys.base.paging import page_of
from surveys.base.prose import labelled
from surveys.campaigns.models import Campaign
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


class RunForm(SettingsForm):
    after = forms.IntegerField(
        required=False, min_value=0, max_value=2**31 - 1, widget=forms.HiddenInput
    )

    def __init__(self, data: Any, campaign: Campaign, latest: Run | None) -> None:
        """It starts as the latest run was, or a correction would also change the models."""
        kept = {**latest.settings, "reuses": latest.reuses_id} if latest else {}
        super().__init__(data, initial={**kept, "after": last_number(campaign)})
        self.fields["reuses"] = forms.ModelChoiceField(
            reusable_runs(campaign).select_related("campaign"),
            label=setting_names()["trained"],
            required=False,
            empty_label=_("No, train new ones"),
            help_text=_(
                "An earlier run's networks and map score the questionnaires that it shares with "
                "this campaign, so that tiers mean the same from term to term."
            ),
        )


@allow(Role.OFFICE)
def campaign_runs(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    latest = finished_runs(campaign).first()
    form = RunForm(request.POST if request.method == "POST" else None, campaign, latest)
    if form.is_valid():
        with refusal_on(form):
            reuses, after = form.cleaned_data["reuses"], form.cleaned_data["after"]
            run = start_run(
                campaign, request.user, form.model_settings(), reuses=reuses, after=after
            )
            if run.finished_at:
                return redirect("dashboard", run.pk)
            return redirect("campaign-runs", campaign.pk)
    runs = campaign.runs.select_related("job__owner", "baseline", "reuses__campaign", "publication")
    newest = runs.filter(trial=False).first()
    job = newest.job if newest else None
    page = page_of(request, runs)
    context = {
        "campaign": campaign,
        "form": form,
        "policy": policy_title(policy_of(campaign)),
        "voided": campaign.voidings.count(),
        "job": job if job and (job.is_unfinished or job.state == Job.State.FAILED) else None,
        "latest": latest,
        "show_settings": latest and _departures(latest),
        "outdated": latest and is_outdated(latest),
        "page": page,
        "rows": [(run, _departures(run)) for run in page],
    }
    return render(request, "office/scoring/runs.html", context)


def _departures(run: Run) -> list[str]:
    """How a run differs from a plain press of the button."""
    names = setting_names()
    if run.trial:
        official = model_names().get(run.trial_official)
        return [labelled(names["official"], official)] if official else []
    said = [
        labelled(names[name], preset_names().get(value, _("No") if value is False else value))
        for name, default in ModelSettings().to_data().items()
        if (value := run.settings.get(name, default)) != default
    ]
    return [*said, labelled(names["trained"], run.reuses)] if run.reuses else said
