from surveys.campaigns.models.ballots import BallotBox, Comment, Invitation, Withdrawal
from surveys.campaigns.models.campaigns import (
    Campaign,
    Mailing,
    QuestionnaireChoice,
    RaterGroup,
    SectionWindow,
)
from surveys.campaigns.models.named import Assignment

__all__ = [
    "Assignment",
    "BallotBox",
    "Campaign",
    "Comment",
    "Invitation",
    "Mailing",
    "QuestionnaireChoice",
    "RaterGroup",
    "SectionWindow",
    "Withdrawal",
]
