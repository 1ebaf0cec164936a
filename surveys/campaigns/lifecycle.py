"""Opening, closing and reopening a campaign, by hand or by the clock."""

import logging
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.base.models import Mail
from surveys.campaigns.ballot_box import unpack_comments
from surveys.campaigns.dates import first_opening, last_deadline
from surveys.campaigns.invitations import apply_windows, lock_term, sync_invitations
from surveys.campaigns.models import Campaign, Comment
from surveys.campaigns.office_notice import report_failed_opening
from surveys.campaigns.readiness import refuse_unless_ready
from surveys.campaigns.scrubbing import scrub_soon
from surveys.campaigns.windows import is_over
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person

logger = logging.getLogger(__name__)


def lock_campaign(campaign: Campaign) -> None:
    """Wait for other changes to the campaign or its roster, then bring `campaign` up to date."""
    lock_term(campaign.term_id)
    try:
        campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    except Campaign.DoesNotExist:
        raise Refused(_("This campaign has been deleted.")) from None


def lock_unless_closed(campaign: Campaign) -> None:
    lock_campaign(campaign)
    if campaign.state == Campaign.State.CLOSED:
        raise Refused(_("This campaign has closed."))


@transaction.atomic
def open_campaign(campaign: Campaign, by: Person | None) -> None:
    """Freeze the questionnaires and make boxes and invitations. A person opens it as of now."""
    lock_campaign(campaign)
    if campaign.has_opened:
        raise Refused(_("This campaign has already opened."))
    if is_over(last_deadline(campaign)):
        raise Refused(_("The closing date has passed. Change the dates first."))
    campaign.state, campaign.opened_at = Campaign.State.OPEN, timezone.now()
    if by is not None:
        campaign.opens_at = min(campaign.opens_at, campaign.opened_at)
    campaign.save()
    freeze_questionnaires(campaign)
    sync_invitations(campaign)
    record(by, gettext_noop("Opened a campaign"), campaign.name)


def freeze_questionnaires(campaign: Campaign) -> None:
    Questionnaire.objects.filter(choices__campaign=campaign).update(frozen=True)


@transaction.atomic
def close_campaign(campaign: Campaign, by: Person | None) -> None:
    lock_campaign(campaign)
    if campaign.state != Campaign.State.OPEN:
        raise Refused(_("This campaign is not open."))
    # Sealing waits for each box's lock, so a ballot is either in before it or refused after it.
    campaign.boxes.update(sealed=True)
    campaign.state, campaign.closed_at = Campaign.State.CLOSED, timezone.now()
    campaign.save()
    copy_out_comments(campaign)
    Mail.objects.filter(key__startswith=campaign.mail_key).exclude(state=Mail.State.SENT).delete()
    for step in settings.CLOSING_STEPS:
        import_string(step)(campaign)
    scrub_soon()
    record(by, gettext_noop("Closed a campaign"), campaign.name)


def copy_out_comments(campaign: Campaign) -> None:
    """Make rows for moderation. A withheld teaching's comments stay in its box, unread."""
    boxes = campaign.boxes.filter(ballots__gte=campaign.threshold).exclude(comments="")
    insert_rows(
        Comment,
        ["box_id", "prompt", "text"],
        [
            (box, prompt, text)
            for box, packed in boxes.order_by("pk").values_list("pk", "comments")
            for prompt, text in unpack_comments(packed)
        ],
    )


def mark_answers_seen(campaign: Campaign) -> None:
    """Call before a run or a person reads any answer or comment of the campaign."""
    if campaign.answers_seen:
        return
    closed = Campaign.objects.filter(pk=campaign.pk, state=Campaign.State.CLOSED)
    if not closed.update(answers_seen=True):
        raise Refused(_("Nobody can see answers until the campaign is closed."))
    campaign.answers_seen = True


@transaction.atomic
def reopen_campaign(campaign: Campaign, closes_at: datetime, by: Person) -> None:
    lock_campaign(campaign)
    if campaign.state != Campaign.State.CLOSED or campaign.fingerprint:
        raise Refused(_("Only a campaign that was held here and has closed can reopen."))
    if campaign.answers_seen:
        raise Refused(
            _(
                "This campaign cannot reopen. Its answers have been read, so the difference "
                "would show what the late students said."
            )
        )
    if is_over(closes_at) or closes_at < campaign.opens_at:
        raise Refused(_("Choose a closing time in the future."))
    campaign.state, campaign.closes_at, campaign.closed_at = Campaign.State.OPEN, closes_at, None
    campaign.save()
    Comment.objects.filter(box__campaign=campaign).delete()
    sync_invitations(campaign)
    campaign.boxes.update(sealed=False)
    apply_windows(campaign)
    record(by, gettext_noop("Reopened a campaign"), campaign.name)


def open_and_close_due_campaigns() -> None:
    for campaign in Campaign.objects.filter(
        state__in=[Campaign.State.SCHEDULED, Campaign.State.OPEN]
    ):
        if not _is_due(campaign):
            continue
        try:
            with transaction.atomic():
                lock_campaign(campaign)
                if not _is_due(campaign):  # asked again, now that nobody can move its dates
                    continue
                if campaign.has_opened:
                    close_campaign(campaign, None)
                else:
                    refuse_unless_ready(campaign)
                    open_campaign(campaign, None)
        except Refused as refusal:
            logger.warning("Campaign %s could not open: %s", campaign.pk, refusal)
            scheduled = Campaign.objects.filter(pk=campaign.pk, state=Campaign.State.SCHEDULED)
            if scheduled.update(state=Campaign.State.DRAFT):
                report_failed_opening(campaign, str(refusal))


def _is_due(campaign: Campaign) -> bool:
    if campaign.state == Campaign.State.SCHEDULED:
        return first_opening(campaign) <= timezone.now()
    return campaign.state == Campaign.State.OPEN and is_over(last_deadline(campaign))
