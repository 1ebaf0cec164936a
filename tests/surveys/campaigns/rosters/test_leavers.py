"""Whoever knows that a student has left must not learn from the counts if they had answered."""

import pytest

from evaluation.site.checks.boxes import check_boxes
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import NotInvited, cast_ballot, decline_invitation
from surveys.campaigns.response_rates import declines_by_box
from surveys.campaigns.rosters import corrections
from surveys.roster.importing import Mode
from surveys.roster.people.leaving import deactivate_person, reactivate_person
from tests.cast import work_off
from tests.rosters import load

ANSWERS = [4, 4, 4, 4, 4]


def by_hand(cast, student, stays):
    change = corrections.enrol_student if stays else corrections.drop_student
    change(cast.teaching.section, student, cast.office)


def by_import(cast, student, stays):
    listed = [one for one in cast.students_of(cast.teaching) if one != student] + [student] * stays
    rows = (f"MA101,MA101-01,{one.number}" for one in listed)
    load("Course code,Section,Student ID", *rows, term=cast.term.name, mode=Mode.REPLACE)


def by_account(cast, student, stays):
    (reactivate_person if stays else deactivate_person)(cast.office, student)
    work_off()


def counts(cast):
    box = cast.box()
    return box.ballots, box.invited, declines_by_box(cast.campaign.boxes.all()).get(box.pk, 0)


@pytest.mark.parametrize("move", [by_hand, by_import, by_account])
def test_no_count_moves_when_a_student_leaves_or_returns(cast, move):
    cast.open()
    answered, declined, silent = cast.unused_invitations()[:3]
    cast.vote(cast.teaching, [ANSWERS])
    decline_invitation(declined)
    for invitation, state in ((answered, "used"), (declined, "declined"), (silent, "open")):
        student = invitation.student
        move(cast, student, stays=False)
        assert counts(cast) == (1, 5, 1)
        assert not student.invitations.exclude(state="used").exists()
        move(cast, student, stays=True)
        assert counts(cast) == (1, 5, 1)
        assert student.invitations.get().state == state


def test_a_leaver_is_counted_but_cannot_answer(transactional_db, cast):
    cast.open()
    cast.vote(cast.teaching, [ANSWERS])
    invitation = cast.unused_invitations()[0]
    by_hand(cast, invitation.student, stays=False)
    with pytest.raises(NotInvited):
        cast_ballot(invitation.pk, invitation.student_id, Ballot(bytes(ANSWERS), ()))
    assert "match the invitations" in str(check_boxes())


def test_a_leaver_is_not_counted_while_nobody_has_answered(cast):
    cast.open()
    by_import(cast, cast.student, stays=False)
    assert counts(cast) == (0, 5, 0)
