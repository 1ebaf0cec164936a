"""What stops a campaign from opening, and what the office should know before it does."""

from collections.abc import Iterator

from django.conf import settings
from django.urls import reverse
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from surveys.base.errors import Refused
from surveys.base.outbox import can_send_mail
from surveys.base.prose import paragraph
from surveys.campaigns.dates import last_deadline
from surveys.campaigns.findings import Finding
from surveys.campaigns.models import Campaign, RaterGroup
from surveys.campaigns.roster_readiness import check_roster, roster_warnings
from surveys.campaigns.windows import is_over
from surveys.indicators.models import Questionnaire
from surveys.indicators.questionnaires import latest_questionnaires


def check_readiness(campaign: Campaign) -> list[Finding]:
    """Blockers first, then warnings."""
    findings = [*_essentials(campaign), *roster_warnings(campaign), *_check_mail(campaign)]
    return sorted(findings, key=lambda finding: not finding.blocks)


def refuse_unless_ready(campaign: Campaign) -> None:
    if blockers := [finding.message for finding in _essentials(campaign) if finding.blocks]:
        raise Refused(paragraph(blockers))


def _essentials(campaign: Campaign) -> list[Finding]:
    """From the checks that can block. None of them reads the whole roster."""
    checks = [_check_dates, _check_questionnaires, _check_observers, check_roster]
    checks += map(import_string, settings.READINESS_CHECKS)
    return [finding for check in checks for finding in check(campaign)]


def _check_dates(campaign: Campaign) -> Iterator[Finding]:
    edit = reverse("campaign-edit", args=[campaign.pk])
    if is_over(campaign.closes_at):
        blocks = is_over(last_deadline(campaign))
        yield Finding(_("The closing date has passed. Change the dates first."), blocks, edit)
    elif missed := [w for w in campaign.windows.all() if is_over(w.closes_at)]:
        yield Finding(
            ngettext(
                "The dates of %(count)s section have passed, so its students cannot rate it.",
                "The dates of %(count)s sections have passed, so their students cannot rate them.",
                len(missed),
            )
            % {"count": len(missed)},
            url=reverse("campaign-windows", args=[campaign.pk]),
        )
    rivals = Campaign.objects.filter(
        term=campaign.term_id,
        state__in=[Campaign.State.SCHEDULED, Campaign.State.OPEN],
        opens_at__lt=campaign.closes_at,
        closes_at__gt=campaign.opens_at,
    ).exclude(pk=campaign.pk)
    for rival in rivals:
        yield Finding(
            _("%(campaign)s runs at the same time, so students will be asked twice.")
            % {"campaign": rival},
            url=reverse("campaign", args=[rival.pk]),
        )


def _check_questionnaires(campaign: Campaign) -> Iterator[Finding]:
    url = reverse("campaign-questionnaires", args=[campaign.pk])
    if not campaign.choices.filter(group=RaterGroup.STUDENT, course_type="").exists():
        yield Finding(_("Choose the students' questionnaire first."), True, url)
    chosen = Questionnaire.objects.filter(pk__in=campaign.choices.values("questionnaire"))
    latest = set(latest_questionnaires().values_list("pk", flat=True))
    for questionnaire in chosen:
        words = {"questionnaire": questionnaire}
        if not questionnaire.layout.items:
            message = _("%(questionnaire)s has no questions yet.") % words
            yield Finding(message, True, reverse("questionnaire", args=[questionnaire.pk]))
        if questionnaire.pk not in latest:
            yield Finding(_("There is a newer version of %(questionnaire)s.") % words, url=url)


def _check_observers(campaign: Campaign) -> Iterator[Finding]:
    assigned = set(campaign.assignments.values_list("group", flat=True).distinct())
    asked = set(campaign.choices.filter(course_type="").values_list("group", flat=True))
    for group in (RaterGroup.SUPERVISOR, RaterGroup.PEER):
        words = {"group": group.label}
        if group in assigned - asked:
            yield Finding(
                _("%(group)s have been assigned teachings, but have no questionnaire.") % words,
                True,
                reverse("campaign-questionnaires", args=[campaign.pk]),
            )
        if group in asked - assigned:
            yield Finding(
                _("%(group)s have no teachings yet. You can also assign them after opening.")
                % words,
                url=reverse("campaign-observers", args=[campaign.pk]),
            )


def _check_mail(campaign: Campaign) -> Iterator[Finding]:
    if (campaign.sends_invitations or campaign.reminder_days) and not can_send_mail():
        yield Finding(
            _(
                "No mail server is set up, so no invitations or reminders will be sent. "
                "Show the QR code in class instead."
            ),
            url=reverse("campaign-qr", args=[campaign.pk]),
        )
