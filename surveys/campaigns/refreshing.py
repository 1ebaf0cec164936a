"""The job that follows a student's leaving or return, which may touch several terms."""

from surveys.base.attempts import Attempt
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.models import Campaign
from surveys.roster.models import Section


def refresh_invitations(attempt: Attempt) -> None:
    with attempt.finishing():
        sections = Section.objects.filter(
            enrolments__student=attempt.job.payload["student"],
            term__in=Campaign.objects.filter(state=Campaign.State.OPEN).values("term"),
        )
        for term_id, section_id in sorted(sections.values_list("term", "pk")):
            with changing_roster(term_id, section_id):
                pass
