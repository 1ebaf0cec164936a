"""The office's ways to start a campaign that is ready: on its date, or now."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.campaigns.lifecycle import lock_campaign, open_campaign
from surveys.campaigns.models import Campaign
from surveys.campaigns.readiness import refuse_unless_ready
from surveys.roster.models import Person

OPEN_CAMPAIGN = "open-campaign"


@transaction.atomic
def schedule_campaign(campaign: Campaign, by: Person) -> None:
    """Let the clock open the campaign on its date."""
    _lock_unopened(campaign)
    refuse_unless_ready(campaign)
    campaign.state = Campaign.State.SCHEDULED
    campaign.save()
    record(by, gettext_noop("Scheduled a campaign"), campaign.name)


@transaction.atomic
def unschedule_campaign(campaign: Campaign, by: Person) -> None:
    _lock_unopened(campaign)
    campaign.state = Campaign.State.DRAFT
    campaign.save()
    record(by, gettext_noop("Made a scheduled campaign a draft again"), campaign.name)


@transaction.atomic
def start_opening(campaign: Campaign, by: Person) -> Job:
    """Open the campaign now. It is a job, because a large term has 300,000 invitations."""
    _lock_unopened(campaign)
    refuse_unless_ready(campaign)
    if job := opening_job(campaign):
        return job
    title, names = gettext_noop("Open %(campaign)s"), {"campaign": campaign.name}
    return start_job(OPEN_CAMPAIGN, title, {"campaign": campaign.pk}, by, names=names)


def opening_job(campaign: Campaign) -> Job | None:
    return Job.objects.filter(
        kind=OPEN_CAMPAIGN, state__in=Job.UNFINISHED, payload__campaign=campaign.pk
    ).first()


def open_in_job(attempt: Attempt) -> None:
    attempt.progress(0.2, _("Making invitations"))
    with attempt.finishing() as outcome:
        campaign = Campaign.objects.filter(pk=attempt.job.payload["campaign"]).first()
        if campaign is None:
            raise Refused(_("This campaign has been deleted."))
        lock_campaign(campaign)
        if not campaign.has_opened:  # the clock may have been first
            refuse_unless_ready(campaign)
            open_campaign(campaign, attempt.job.owner)
        outcome["url"] = reverse("campaign", args=[campaign.pk])


def _lock_unopened(campaign: Campaign) -> None:
    lock_campaign(campaign)
    if campaign.has_opened:
        raise Refused(_("This campaign has already opened."))
