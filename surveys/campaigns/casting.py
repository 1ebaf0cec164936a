"""What a student can do with an invitation. Needs the database and nothing else."""

from django.db import connection, transaction
from django.db.models import F
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables

from models_engine.scales import MISSING
from surveys.base.errors import Refused
from surveys.base.prepared import run_prepared
from surveys.campaigns.ballot_box import Ballot, with_answers, with_comments
from surveys.campaigns.models import BallotBox, Invitation
from surveys.campaigns.windows import is_within, taking_ballots
from surveys.indicators.layout import Layout
from surveys.indicators.models import frozen_layout

MAX_COMMENT_LENGTH = 2000


class AlreadyAnswered(Refused):
    """The invitation is spent: most often a double tap, so say it calmly."""

    def __init__(self) -> None:
        super().__init__(_("You have already answered this one. Nothing more to do."))


class NotInvited(Refused):
    def __init__(self) -> None:
        super().__init__(_("That form is not on your list, so your answers were not counted."))


class NotTakingBallots(Refused):
    def __init__(self) -> None:
        super().__init__(_("This evaluation is not open, so your answers were not counted."))


def check_ballot(layout: Layout, ballot: Ballot) -> None:
    given = set(ballot.answers)
    offered = set(range(len(layout.scale.options)))
    if layout.allows_not_applicable:
        offered.add(MISSING)
    if len(ballot.answers) != len(layout.questions) or not given <= offered:
        raise Refused(_("Give one of the offered answers to every question."))
    # An empty ballot would help a class over the threshold without hiding anybody's answers.
    if set(ballot.answers[: len(layout.items)]) == {MISSING}:
        raise Refused(_("Rate at least one item; they cannot all be “not applicable”."))
    if len(ballot.comments) > len(layout.prompts):
        raise Refused(_("There are more comments than questions for them."))
    if any(len(text) > MAX_COMMENT_LENGTH for text in ballot.comments):
        raise Refused(
            _("A comment can have up to %(limit)s characters.") % {"limit": MAX_COMMENT_LENGTH}
        )


@sensitive_variables()
def cast_ballot(invitation_id: int, student_id: int, ballot: Ballot) -> None:
    """Spend the student's invitation and put the ballot in its box, or do neither."""
    has_comments = any(ballot.comments)
    with transaction.atomic():
        spent = run_prepared(
            "UPDATE campaigns_invitation SET state = 'used'"
            " WHERE id = %s AND student_id = %s AND state = 'open' RETURNING box_id",
            [invitation_id, student_id],
        )
        if not spent:
            raise _why_not_open(invitation_id, student_id)
        [(box_id,)] = spent
        [(sealed, opens_at, closes_at, questionnaire_id, answers, comments)] = run_prepared(
            "SELECT sealed, opens_at, closes_at, questionnaire_id, answers,"
            f" {'comments' if has_comments else 'NULL'}"
            f" FROM campaigns_ballotbox WHERE id = %s {_lock()}",
            [box_id],
        )
        if sealed or not is_within(opens_at, closes_at):
            raise NotTakingBallots
        check_ballot(frozen_layout(questionnaire_id), ballot)
        run_prepared(
            "UPDATE campaigns_ballotbox SET ballots = ballots + 1, answers = %s,"
            " comments = COALESCE(%s, comments) WHERE id = %s",
            [
                with_answers(bytes(answers), ballot.answers),
                with_comments(comments, enumerate(ballot.comments)) if has_comments else None,
                box_id,
            ],
        )


def _why_not_open(invitation_id: int, student_id: int) -> Refused:
    """Only a student whose ballot is in the box may be told that they have answered."""
    invitation = Invitation.objects.filter(pk=invitation_id, student=student_id).first()
    if invitation is None:
        return NotInvited()
    if invitation.state == Invitation.State.USED:
        return AlreadyAnswered()
    return Refused(_("You said that this person did not teach you. Undo that on your list first."))


def _lock() -> str:
    """SQLite has one writer, which this transaction already is."""
    return "FOR NO KEY UPDATE" if connection.vendor == "postgresql" else ""


def decline_invitation(invitation: Invitation) -> None:
    """The teacher did not teach this student, who then leaves the response rate."""
    _move(invitation, Invitation.State.OPEN, Invitation.State.DECLINED, -1)


def restore_invitation(invitation: Invitation) -> None:
    _move(invitation, Invitation.State.DECLINED, Invitation.State.OPEN, +1)


@transaction.atomic
def _move(invitation: Invitation, before: str, after: str, change: int) -> None:
    row = Invitation.objects.filter(pk=invitation.pk)
    if not row.filter(state=before).update(state=after):
        if row.filter(state=Invitation.State.USED).exists():
            raise AlreadyAnswered
        return  # a double tap
    box = BallotBox.objects.filter(taking_ballots(), pk=invitation.box_id)
    if not box.update(invited=F("invited") + change):
        raise Refused(_("This evaluation is not open."))
