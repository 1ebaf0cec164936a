"""When invitations and reminders go out: by the clock, or at the office's word."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.base.outbox import can_send_mail, queue_mail
from surveys.campaigns.digests import left_to_do, write_digests
from surveys.campaigns.lifecycle import lock_campaign
from surveys.campaigns.models import Campaign, Mailing
from surveys.campaigns.windows import is_within
from surveys.roster.models import Person

SEND_DIGESTS = "send-digests"
PAUSE_BETWEEN_PRESSES = timedelta(hours=1)
PAUSE_BEFORE_LAST_CALL = timedelta(hours=12)

Kind = Mailing.Kind


@transaction.atomic
def send_reminders(campaign: Campaign, by: Person) -> Job:
    """Remind everyone who has something left that they can rate now."""
    lock_campaign(campaign)
    if campaign.state != Campaign.State.OPEN:
        raise Refused(_("This campaign is not open."))
    if not can_send_mail():
        raise Refused(_("No mail server is set up. Ask the administrator."))
    now = timezone.now()
    recent = campaign.mailings.filter(kind=Kind.REMINDER, occasion__gt=now - PAUSE_BETWEEN_PRESSES)
    if recent.exists():
        raise Refused(_("A reminder went out less than an hour ago, so no other was sent."))
    record(by, gettext_noop("Sent reminders"), campaign.name)
    return _start(campaign.mailings.create(kind=Kind.REMINDER, occasion=now), by)


def start_due_mailings() -> None:
    if not can_send_mail():
        return
    for campaign in Campaign.objects.filter(state=Campaign.State.OPEN):
        for kind, occasion in _due(campaign):
            with transaction.atomic(), translation.override(campus().language):
                mailing, is_new = campaign.mailings.get_or_create(kind=kind, occasion=occasion)
                if is_new:
                    _start(mailing, None)


def _due(campaign: Campaign) -> set[tuple[str, datetime]]:
    """Sections with their own dates get their own invitation and last call."""
    now = timezone.now()
    past = list(campaign.mailings.all())
    spans = {(campaign.opens_at, campaign.closes_at)}
    spans.update(campaign.windows.values_list("opens_at", "closes_at").distinct())
    deadlines = {closes_at for _opens_at, closes_at in spans}
    # A last call keeps its distance from the opening, from a reminder by hand, and from the
    # last call for a deadline that has since been moved.
    recent = [
        mailing.created_at
        for mailing in past
        if mailing.kind == Kind.REMINDER
        or (mailing.kind == Kind.LAST_CALL and mailing.occasion not in deadlines)
    ]
    due: set[tuple[str, datetime]] = set()
    notice = timedelta(days=campaign.reminder_days)
    for opens_at, closes_at in spans:
        if not is_within(opens_at, closes_at):
            continue
        if campaign.sends_invitations:
            due.add((Kind.INVITATION, opens_at))
        latest = max([opens_at, campaign.opened_at or opens_at, *recent])
        if notice and now >= max(closes_at - notice, latest + PAUSE_BEFORE_LAST_CALL):
            due.add((Kind.LAST_CALL, closes_at))
    return due - {(mailing.kind, mailing.occasion) for mailing in past}


def _start(mailing: Mailing, by: Person | None) -> Job:
    if mailing.kind == Kind.INVITATION:
        title = gettext_noop("Invitation: %(campaign)s")
    else:
        title = gettext_noop("Reminder: %(campaign)s")
    names = {"campaign": mailing.campaign.name}
    return start_job(SEND_DIGESTS, title, {"mailing": mailing.pk}, by, names=names)


def send_digests(attempt: Attempt) -> None:
    mailing = Mailing.objects.get(pk=attempt.job.payload["mailing"])
    campaign, at = mailing.campaign, mailing.occasion
    attempt.progress(0.1, _("Finding who has something left"))
    if mailing.kind == Kind.INVITATION:
        to_do = left_to_do(campaign, Q(opens_at=at), with_named=at == campaign.opens_at)
    elif mailing.kind == Kind.LAST_CALL:
        to_do = left_to_do(campaign, Q(closes_at=at), with_named=at == campaign.closes_at)
    else:
        to_do = left_to_do(campaign, Q(), with_named=True)
    attempt.progress(0.3, _("Writing the messages"))
    mails = list(write_digests(campaign, to_do, str(mailing.pk), mailing.kind != Kind.INVITATION))
    attempt.progress(0.6, _("Putting them in the outbox"))
    with attempt.finishing() as outcome:
        lock_campaign(campaign)  # or closing could miss these when it clears the outbox
        if campaign.state != Campaign.State.OPEN:
            mails = []
        queue_mail(mails)
        Mailing.objects.filter(pk=mailing.pk).update(messages=len(mails))
        outcome["url"] = reverse("campaign", args=[campaign.pk])
        outcome["message"] = ngettext(
            "%(count)s message is on its way.", "%(count)s messages are on their way.", len(mails)
        ) % {"count": len(mails)}
