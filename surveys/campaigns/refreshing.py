"""The job that follows a student's leaving or return, which may touch several terms."""

from surveys.base.attempts import Attempt
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.models import Campaign


def refresh_invitations(attempt: Attempt) -> None:
    open_campaigns = Campaign.objects.filter(state=Campaign.State.OPEN)
    with attempt.finishing():
        for term_id in sorted(set(open_campaigns.values_list("term_id", flat=True))):
            with changing_roster(term_id):
                pass
