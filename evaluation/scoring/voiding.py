"""Leaving a teaching out of a campaign's runs, as when it was rated under the wrong teacher."""

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.models import Voiding
from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.campaigns.lifecycle import lock_campaign
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person, Teaching
from surveys.roster.rated import rated_teachings


@transaction.atomic
def void_teaching(campaign: Campaign, teaching: Teaching, reason: str, by: Person) -> None:
    """Later runs leave its ballots and named ratings out. They are kept, so this can be undone."""
    reason = _checked(campaign, teaching, reason, by)
    if not campaign.boxes.filter(teaching=teaching).exists():
        raise Refused(_("This teaching is not part of the campaign."))
    if campaign.voidings.filter(teaching=teaching).exists():
        raise Refused(_("This teaching is already voided."))
    campaign.voidings.create(teaching=teaching, reason=reason, by=by)
    _record(gettext_noop("Voided a teaching"), campaign, teaching, reason, by)


@transaction.atomic
def restore_teaching(campaign: Campaign, teaching: Teaching, reason: str, by: Person) -> None:
    reason = _checked(campaign, teaching, reason, by)
    if not campaign.voidings.filter(teaching=teaching).delete()[0]:
        raise Refused(_("This teaching is not voided."))
    _record(gettext_noop("Restored a voided teaching"), campaign, teaching, reason, by)


def void_left_out_teachings(campaign: Campaign) -> None:
    """At closing: a teaching left out after opening keeps its ballots, but must not be scored."""
    campaign.voidings.filter(by=None).delete()  # from an earlier closing
    left_out = campaign.boxes.exclude(teaching__in=rated_teachings(campaign.term_id)).exclude(
        teaching__in=campaign.voidings.values("teaching")
    )
    with translation.override(campus().language):
        reason = _("It was left out of the evaluation while the campaign was open.")
    Voiding.objects.bulk_create(
        Voiding(campaign=campaign, teaching_id=teaching, reason=reason)
        for teaching in left_out.values_list("teaching", flat=True)
    )


def _checked(campaign: Campaign, teaching: Teaching, reason: str, by: Person) -> str:
    lock_campaign(campaign)
    if teaching.teacher_id == by.pk:
        raise Refused(_("This is your own teaching. Ask a colleague in the office to do it."))
    if not reason.strip():
        raise Refused(_("Give a reason."))
    return reason.strip()


def _record(action: str, campaign: Campaign, teaching: Teaching, reason: str, by: Person) -> None:
    subject = f"{campaign.name}: {teaching.section}"
    record(by, action, subject, person=teaching.teacher, reason=reason)
