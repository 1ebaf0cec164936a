"""Where a term stands, from an empty site to answered appeals."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.reports.comments.moderation import count_unmoderated
from evaluation.reports.formats import moment
from evaluation.reports.models import Appeal, Publication
from evaluation.scoring.models import Run
from evaluation.scoring.runs import is_outdated
from surveys.base.models import Job
from surveys.base.outbox import can_send_mail
from surveys.campaigns.dates import first_opening, last_deadline
from surveys.campaigns.models import Campaign
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Term
from surveys.roster.rated import rated_teachings

State = Campaign.State


class Step(NamedTuple):
    title: str
    done: bool
    says: str
    action: str = ""
    address: str = ""


@dataclass(frozen=True)
class Standing:
    steps: list[Step]
    run: Run | None  # the latest that has finished

    @property
    def next(self) -> Step | None:
        return next((step for step in self.steps if not step.done), None)


class Appeals(NamedTuple):
    waiting: int  # in the campaign
    upheld: Mapping[int, int]  # by the run appealed against


def standing_of(term: Term | None, campaign: Campaign | None, appeals: Appeals) -> Standing:
    runs = []
    if campaign and campaign.state == State.CLOSED:
        made = campaign.runs.filter(trial=False).select_related("job", "publication")
        runs = list(made.defer("job__payload", "job__outcome"))
    finished = next((run for run in runs if run.finished_at), None)
    published = (run.publication for run in runs if hasattr(run, "publication"))
    publication = max(published, key=lambda each: each.version, default=None)
    steps = [
        *_preparing(term, campaign),
        *_collecting(campaign),
        _scoring(campaign, runs[0] if runs else None, finished),
        _moderating(campaign, publication),
        _publishing(campaign, finished, publication),
        _hearing(publication, appeals),
    ]
    return Standing(steps, finished)


def _time(time: datetime) -> dict[str, str]:
    return {"time": moment(time)}


def _address(route: str, campaign: Campaign | None) -> str:
    return reverse(route, args=[campaign.pk]) if campaign else ""


def _preparing(term: Term | None, campaign: Campaign | None) -> list[Step]:
    opened = campaign is not None and campaign.has_opened
    roster = Step(
        _("Roster"),
        opened or (term is not None and rated_teachings(term.pk).exists()),
        _("Upload the registrar's export of who teaches and who takes each section."),
        _("Import the roster"),
        reverse("roster-import"),
    )
    if roster.done and term:
        roster = Step(roster.title, True, term.name, address=reverse("term", args=[term.pk]))
    questionnaire = Step(
        _("Questionnaire"),
        opened or Questionnaire.objects.exists(),
        _("Start from a preset, or write your own questions."),
        _("Make a questionnaire"),
        reverse("questionnaires"),
    )
    if questionnaire.done:
        questionnaire = questionnaire._replace(says=_("Ready to use."))
    if campaign:
        planned = Step(_("Campaign"), True, campaign.name, address=_address("campaign", campaign))
    else:
        says = _("Choose the dates and the questionnaire.")
        planned = Step(_("Campaign"), False, says, _("Plan a campaign"), reverse("campaign-new"))
        if last := Campaign.objects.filter(fingerprint=None).exclude(opened_at=None).first():
            address = reverse("campaign-new", query={"like": last.pk})
            says = _("Start from the last campaign's questionnaires and rules.")
            planned = Step(planned.title, False, says, _("Copy the last campaign"), address)
    return [roster, questionnaire, planned]


def _collecting(campaign: Campaign | None) -> list[Step]:
    address = _address("campaign", campaign)
    says = _("Check that all is ready, then open the campaign or schedule it.")
    opening = Step(_("Opening"), False, says, _("Check and open"), address)
    says = _("It closes by itself at the deadline.")
    action = _("Remind students, or close") if can_send_mail() else _("See the campaign")
    closing = Step(_("Closing"), False, says, action, address)
    if campaign is None:
        return [opening, closing]
    if campaign.state == State.SCHEDULED:
        says = _("It opens by itself at %(time)s.") % _time(first_opening(campaign))
        opening = opening._replace(says=says, action=_("See the campaign"))
    elif campaign.has_opened:
        says = _("Opened at %(time)s.") % _time(campaign.opened_at or campaign.opens_at)
        opening = opening._replace(done=True, says=says)
    if campaign.state == State.OPEN:
        says = _("Students can rate until %(time)s.") % _time(last_deadline(campaign))
        closing = closing._replace(says=says)
    if campaign.state == State.CLOSED:
        says = _("Closed at %(time)s.") % _time(campaign.closed_at or campaign.closes_at)
        closing = closing._replace(done=True, says=says)
    return [opening, closing]


def _scoring(campaign: Campaign | None, latest: Run | None, finished: Run | None) -> Step:
    says = _("Work out the weights, scores, tiers and grades.")
    step = Step(_("Run"), False, says, _("Run the models"), _address("campaign-runs", campaign))
    if latest and latest.job and latest.job.is_unfinished:
        says = _("Run %(number)s is under way.") % {"number": latest.number}
        return Step(step.title, False, says, _("Follow it"), reverse("job", args=[latest.job.pk]))
    if not finished:
        failed = latest and latest.job and latest.job.state == Job.State.FAILED
        return step._replace(says=_("The last run failed. See why, and retry.")) if failed else step
    if is_outdated(finished):
        return step._replace(says=_("The policy or the voided teachings have changed. Run again."))
    says = _("Run %(number)s has finished.") % {"number": finished.number}
    return Step(step.title, True, says, address=reverse("dashboard", args=[finished.pk]))


def _moderating(campaign: Campaign | None, publication: Publication | None) -> Step:
    says, address = _("Decide which comments teachers will read."), ""
    done = False
    if campaign and campaign.answers_seen:
        waiting = count_unmoderated(campaign)
        address, done = _address("campaign-comments", campaign), bool(publication or not waiting)
        says = _("No comment is waiting.")
        if waiting:
            says = ngettext(
                "%(count)s comment is waiting. No teacher reads it until it is released.",
                "%(count)s comments are waiting. No teacher reads them until they are released.",
                waiting,
            ) % {"count": waiting}
    return Step(_("Comments"), done, says, _("Review the comments"), address)


def _publishing(campaign: Campaign | None, run: Run | None, latest: Publication | None) -> Step:
    says, address = _("Release the reports to teachers."), _address("campaign-publish", campaign)
    step = Step(_("Publishing"), False, says, _("Publish"), address)
    if not latest:
        return step
    if run and not hasattr(run, "publication"):
        says = _("Run %(number)s is newer than what was published. You may publish a correction.")
        return step._replace(done=True, says=says % {"number": run.number})
    if latest.visible_from > timezone.now():
        says = _("Teachers get their reports at %(time)s.") % _time(latest.visible_from)
        return step._replace(says=says, action=_("See the publication"))
    return step._replace(done=True, says=_("Published at %(time)s.") % _time(latest.visible_from))


def _hearing(publication: Publication | None, appeals: Appeals) -> Step:
    says = _("Answer teachers who object to their report.")
    step = Step(_("Appeals"), False, says, _("See the appeals"), reverse("appeals"))
    if waiting := appeals.waiting:
        says = ngettext(
            "%(count)s appeal is waiting for an answer.",
            "%(count)s appeals are waiting for an answer.",
            waiting,
        )
        return step._replace(says=says % {"count": waiting}, action=_("Answer the appeals"))
    if not publication:
        return step
    until, is_over = _time(publication.appeals_until), publication.appeals_until <= timezone.now()
    if upheld := appeals.upheld.get(publication.run_id):
        says = ngettext(
            "%(count)s appeal was upheld, and no correction has been published since.",
            "%(count)s appeals were upheld, and no correction has been published since.",
            upheld,
        )
        # Some need none, as when hiding a comment settles it, so the term can still finish.
        address = reverse("appeals", query={"state": Appeal.State.UPHELD})
        return step._replace(done=is_over, says=says % {"count": upheld}, address=address)
    if not is_over:
        return step._replace(says=_("None is waiting. Teachers can appeal until %(time)s.") % until)
    return step._replace(done=True, says=_("The period for appeals ended at %(time)s.") % until)
