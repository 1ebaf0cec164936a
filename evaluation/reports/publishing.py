"""Releasing a run to teachers. A publication is frozen: a correction is the next version."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.letters import tell_teachers
from evaluation.reports.models import Publication
from evaluation.reports.visibility import released_publications
from evaluation.scoring.campaign_policy import LONGEST_REASON
from evaluation.scoring.grade_changes import GradeChange, grade_changes
from evaluation.scoring.models import Run
from evaluation.scoring.runs import is_outdated
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.campaigns.lifecycle import lock_campaign
from surveys.roster.models import Person

APPEAL_DAYS = 14
MOST_APPEAL_DAYS = 365
LONGEST_WAIT = timedelta(days=366)


@transaction.atomic
def publish_run(
    run: Run,
    by: Person | None,
    *,
    visible_from: datetime | None = None,
    appeal_days: int = APPEAL_DAYS,
    reason: str = "",
) -> Publication:
    """Publish now, or from `visible_from`. The appeal period starts when teachers can read it."""
    campaign, now = run.campaign, timezone.now()
    lock_campaign(campaign)
    latest = campaign.publications.order_by("version").last()
    reason = reason.strip() if latest else ""
    _check_run(run)
    if latest and latest.visible_from > now:
        raise Refused(_("Another version is waiting for its date. Withdraw it first."))
    if latest and not reason:
        raise Refused(_("This campaign is already published. Say why it must be corrected."))
    if len(reason) > LONGEST_REASON:
        raise Refused(_("Keep the reason within %(limit)s characters.") % {"limit": LONGEST_REASON})
    if not 0 <= appeal_days <= MOST_APPEAL_DAYS:
        raise Refused(
            _("Allow between 0 and %(most)s days to appeal.") % {"most": MOST_APPEAL_DAYS}
        )
    # A date in the past would take days from the appeal period.
    visible_from = max(visible_from or now, now)
    if visible_from > now + LONGEST_WAIT:
        raise Refused(_("Choose a date within the next year."))
    appeals_until = visible_from + timedelta(days=appeal_days)
    publication = Publication.objects.create(
        campaign=campaign,
        version=latest.version + 1 if latest else 1,
        run=run,
        reason=reason,
        visible_from=visible_from,
        # A correction never cuts short a period that teachers have been told of.
        appeals_until=max(appeals_until, latest.appeals_until) if latest else appeals_until,
        by=by,
    )
    action = gettext_noop("Published a correction") if latest else gettext_noop("Published results")
    record(by, action, _subject(publication), reason=reason)
    return publication


def _check_run(run: Run) -> None:
    if run.trial:
        raise Refused(_("A trial cannot be published."))
    if not run.finished_at:
        raise Refused(_("This run has not finished."))
    if Publication.objects.filter(run=run).exists():
        raise Refused(_("This run is already published. A correction needs a new run."))
    if is_outdated(run):
        raise Refused(
            _("The policy or the voided teachings have changed since this run. Start a new run.")
        )


def grades_changed_by(run: Run) -> list[GradeChange]:
    """Against the version that this run replaced, or would replace if it were published."""
    earlier = run.campaign.publications.order_by("version")
    if hasattr(run, "publication"):
        earlier = earlier.filter(version__lt=run.publication.version)
    replaced = earlier.last()
    return grade_changes(replaced.run, run) if replaced else []


@transaction.atomic
def withdraw_publication(publication: Publication, by: Person | None) -> None:
    """Take back a publication that no teacher can have seen."""
    lock_campaign(publication.campaign)
    waiting = Publication.objects.filter(pk=publication.pk, visible_from__gt=timezone.now())
    if not waiting.delete()[0]:
        raise Refused(_("Teachers can already read this version. Publish a correction instead."))
    record(by, gettext_noop("Withdrew a publication"), _subject(publication))


def _subject(publication: Publication) -> str:
    return f"{publication.campaign.name} #{publication.run.number} (v{publication.version})"


def announce_due_publications() -> None:
    """Sweep step: tell teachers, once, of each publication that has become visible."""
    due = released_publications().filter(announced=False)
    for publication in due.select_related("campaign").order_by("pk"):
        with transaction.atomic():
            if due.filter(pk=publication.pk).update(announced=True):
                tell_teachers(publication)
