"""Telling the office that a scheduled campaign did not open."""

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.models import Mail
from surveys.base.outbox import queue_mail
from surveys.campaigns.models import Campaign
from surveys.roster.models import Person


def report_failed_opening(campaign: Campaign, reason: str) -> None:
    record(None, gettext_noop("Could not open a campaign"), campaign.name, reason=reason)
    words = {
        "campaign": campaign.name,
        "link": settings.SITE_URL + reverse("campaign", args=[campaign.pk]),
    }
    mails = []
    for person in Person.objects.filter(is_office=True, is_active=True).exclude(email=""):
        with translation.override(person.language or campus().language):
            subject = _("%(campaign)s did not open") % words
            body = _(
                "%(campaign)s was not ready at its opening time, and is a draft again. "
                "See what is missing, then open it:\n\n%(link)s"
            )
        mails.append(Mail(to=person.email, subject=subject, body=body % words))
    queue_mail(mails)
