"""What the rating page needs to know, in plain SQL: a whole class opens it at once."""

from typing import NamedTuple

from django.utils.crypto import salted_hmac

from surveys.base.prepared import run_prepared
from surveys.campaigns.windows import is_within


class Sheet(NamedTuple):
    """One invitation, with the words that go at the top of its form."""

    invitation_id: int
    student_id: int
    state: str
    questionnaire_id: int
    is_taking_ballots: bool
    threshold: int
    teacher: str
    course: str
    section: str

    @property
    def draft_key(self) -> str:
        """Encrypts the draft in the student's browser. Only their signed-in form carries it."""
        subject = f"{self.invitation_id}:{self.student_id}"
        return salted_hmac("rating draft", subject, algorithm="sha256").hexdigest()


def find_sheet(invitation_id: int) -> Sheet | None:
    if invitation_id >= 2**63:  # more than SQLite can compare
        return None
    rows = run_prepared(
        "SELECT i.student_id, i.state, b.questionnaire_id, b.sealed, b.opens_at, b.closes_at,"
        " (SELECT threshold FROM campaigns_campaign WHERE id = b.campaign_id),"
        " (SELECT name FROM roster_person WHERE id = t.teacher_id), s.course_name, s.code"
        " FROM campaigns_invitation i JOIN campaigns_ballotbox b ON b.id = i.box_id"
        " JOIN roster_teaching t ON t.id = b.teaching_id"
        " JOIN roster_section s ON s.id = t.section_id WHERE i.id = %s",
        [invitation_id],
    )
    if not rows:
        return None
    student, state, questionnaire, sealed, opens_at, closes_at, *words = rows[0]
    taking = not sealed and is_within(opens_at, closes_at)
    return Sheet(invitation_id, student, state, questionnaire, taking, *words)


def left_to_rate(student_id: int) -> list[int]:
    """The ids of the invitations that the student can answer now, most urgent first."""
    rows = run_prepared(
        "SELECT i.id, b.opens_at, b.closes_at"
        " FROM campaigns_invitation i JOIN campaigns_ballotbox b ON b.id = i.box_id"
        " WHERE i.student_id = %s AND i.state = 'open' AND NOT b.sealed"
        " ORDER BY b.closes_at, i.id",
        [student_id],
    )
    return [pk for pk, opens, closes in rows if is_within(opens, closes)]
