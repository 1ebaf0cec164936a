"""Starting runs and trials. `execution.py` is the worker's side."""

from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.campaign_policy import policy_of, reasons_for_change, refuse_misfit
from evaluation.scoring.describing import policy_title
from evaluation.scoring.models import Policy, Run
from evaluation.scoring.rules import general_rules
from evaluation.scoring.wording import refusing_engine_errors
from models_engine.rules import ModelSettings, Rules
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.campaigns.lifecycle import lock_campaign, mark_answers_seen
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person

SCORE_CAMPAIGN = "score-campaign"


@transaction.atomic
def start_run(
    campaign: Campaign,
    by: Person | None,
    settings: ModelSettings | None = None,
    *,
    reuses: Run | None = None,
    after: int | None = None,
) -> Run:
    """Queue a run under the policy and voidings of this moment, or return the one under way.

    `reuses` lends its trained models. `after` is the highest run number that the caller knew of:
    a second press of the button then finds the first one's run, even if that has finished.
    """
    lock_campaign(campaign)
    if campaign.state != Campaign.State.CLOSED:
        raise Refused(_("Close the campaign before running the models."))
    settings, policy = settings or ModelSettings(), policy_of(campaign)
    refuse_misfit(policy, campaign)
    if reuses and not reusable_runs(campaign).filter(pk=reuses.pk).exists():
        raise Refused(_("That run has no trained models for this campaign's questionnaires."))
    run = Run(
        campaign=campaign,
        policy=policy,
        policy_change=reasons_for_change(campaign),
        settings=replace(settings, trained=None).to_data(),
        voided=_voided(campaign),
        reuses=reuses,
    )
    return _queue(run, by, after)


@transaction.atomic
def start_trial(baseline: Run, by: Person | None, policy: Policy | None, official: str = "") -> Run:
    """Score a finished run's ballots under another policy, or with another score as official."""
    campaign = baseline.campaign
    lock_campaign(campaign)
    if baseline.trial or not baseline.finished_at:
        raise Refused(_("A trial needs a finished run to compare with."))
    refuse_misfit(policy, campaign)
    with refusing_engine_errors():
        Rules(official=official or general_rules(policy)["official"])
    run = Run(
        campaign=campaign,
        policy=policy,
        trial=True,
        baseline=baseline,
        trial_official=official,
        settings={**baseline.settings, "learners": False},  # unless the official score needs them
        voided=baseline.voided,
        reuses_id=baseline.reuses_id,
    )
    return _queue(run, by, None)


def _queue(run: Run, by: Person | None, after: int | None) -> Run:
    campaign = run.campaign
    alike = campaign.runs.filter(trial=run.trial)
    under_way = list(alike.filter(job__state__in=Job.UNFINISHED))
    unseen = [] if after is None else alike.filter(number__gt=after, job__state=Job.State.DONE)
    for other in (*under_way, *unseen):
        if _recipe(other) == _recipe(run):
            return other
    if under_way:
        raise Refused(_("Another run of this campaign is under way. Wait for it, or cancel it."))
    mark_answers_seen(campaign)
    run.number = last_number(campaign) + 1
    run.policy_name = str(run.policy or "")
    wording, names = run.title()
    run.job = start_job(SCORE_CAMPAIGN, wording, {}, by, names=names)
    run.save()
    action = gettext_noop("Started a trial") if run.trial else gettext_noop("Started a run")
    record(by, action, f"{campaign.name} #{run.number}: {policy_title(run.policy)}")
    return run


def _recipe(run: Run) -> tuple[Any, ...]:
    origins = (run.policy_id, run.baseline_id, run.reuses_id)
    return (*origins, run.trial_official, run.settings, run.voided)


def _voided(campaign: Campaign) -> dict[str, str]:
    return {str(pk): reason for pk, reason in campaign.voidings.values_list("teaching", "reason")}


def last_number(campaign: Campaign) -> int:
    return int(campaign.runs.aggregate(last=Max("number"))["last"] or 0)


def finished_runs(campaign: Campaign) -> QuerySet[Run]:
    """Latest first, without trials."""
    return campaign.runs.filter(trial=False, finished_at__isnull=False)


def is_outdated(run: Run) -> bool:
    """Whether the campaign's policy or voidings have changed since the run was started."""
    policy = policy_of(run.campaign)
    return run.policy_id != (policy and policy.pk) or run.voided != _voided(run.campaign)


def reusable_runs(campaign: Campaign) -> QuerySet[Run]:
    """Runs that trained models on a questionnaire that this campaign uses."""
    return Run.objects.filter(
        reuses=None,
        analyses__trained__isnull=False,
        analyses__questionnaire__in=campaign.boxes.values("questionnaire"),
    ).distinct()
