"""A teacher's appeal against a report, and the office's answer."""

from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.reports.letters import tell_appellant, tell_office
from evaluation.reports.models import Appeal
from evaluation.reports.replies import checked_text, own_publication
from evaluation.reports.visibility import current_publications
from evaluation.scoring.models import TeachingResult
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.prepared import run_prepared
from surveys.campaigns.lifecycle import lock_campaign
from surveys.roster.models import Person


def appeals_to_answer(person: Person) -> QuerySet[Appeal]:
    """The appeals that a person may answer, or could have: never their own."""
    appeals = Appeal.objects.all() if person.is_office else Appeal.objects.none()
    return appeals.exclude(result__teacher=person)


def appeals_against(results: Collection[int]) -> list[Appeal]:
    """Oldest first. Most reports have none, and plain SQL says so far sooner than the ORM."""
    rows = run_prepared("SELECT id FROM reports_appeal WHERE result_id IN %s", [[*results]])
    return list(Appeal.objects.filter(result__in=results).order_by("pk")) if rows else []


def bar_to_appeal(
    result: TeachingResult, deadline: datetime, is_latest: bool, earlier: list[Appeal]
) -> str:
    """Why the teacher cannot appeal now; blank if they can."""
    if any(appeal.state == Appeal.State.WAITING for appeal in earlier):
        return _("Your appeal is waiting for the office's answer.")
    if not is_latest:
        return _("This version has been replaced. Only the latest can be appealed against.")
    if any(appeal.result_id == result.pk for appeal in earlier):
        return _("You have already appealed against this version.")
    if timezone.now() >= deadline:
        return _("The period for appeals is over.")
    return ""


@transaction.atomic
def make_appeal(result: TeachingResult, grounds: str, by: Person) -> Appeal:
    publication = own_publication(result, by)
    lock_campaign(publication.campaign)
    is_latest = current_publications().filter(pk=publication.pk).exists()
    versions = result.teaching.results.filter(analysis__run__campaign=publication.campaign)
    earlier = list(Appeal.objects.filter(result__in=versions))
    if bar := bar_to_appeal(result, publication.appeals_until, is_latest, earlier):
        raise Refused(bar)
    if not (grounds := checked_text(grounds)):
        raise Refused(_("Say what you think is wrong."))
    appeal = Appeal.objects.create(result=result, grounds=grounds)
    record(by, gettext_noop("Appealed against a report"), _subject(result))
    tell_office(appeal)
    return appeal


@transaction.atomic
def answer_appeal(appeal: Appeal, answer: str, by: Person, *, upheld: bool) -> None:
    """The answer is final. A correction is published separately, before or after it."""
    if not appeals_to_answer(by).filter(pk=appeal.pk).exists():
        raise Refused(_("Only a member of the office other than the teacher can answer an appeal."))
    if not (answer := checked_text(answer)):
        raise Refused(_("Give the teacher an answer."))
    answered = Appeal.objects.filter(pk=appeal.pk, state=Appeal.State.WAITING).update(
        state=Appeal.State.UPHELD if upheld else Appeal.State.REJECTED,
        answer=answer,
        answered_by=by,
        answered_at=timezone.now(),
    )
    if not answered:
        raise Refused(_("This appeal has already been answered."))
    appeal.refresh_from_db()
    action = gettext_noop("Upheld an appeal") if upheld else gettext_noop("Rejected an appeal")
    record(by, action, _subject(appeal.result), person=appeal.result.teacher)
    tell_appellant(appeal, corrected_report_id(appeal) or appeal.result_id)


def corrected_report_id(appeal: Appeal) -> int | None:
    """The latest published version of the report, if that is later than the one appealed."""
    result = appeal.result
    current = current_publications().filter(campaign=result.analysis.run.campaign_id)
    later = TeachingResult.objects.filter(
        teaching=result.teaching_id, analysis__run__publication__in=current
    )
    return later.exclude(pk=result.pk).values_list("pk", flat=True).first()


def _subject(result: TeachingResult) -> str:
    return f"{result.analysis.run.campaign.name}: {result.teaching.section}"
