"""Functions for `site.call`: the people and the crowd's ballots that a journey starts with."""

import random

from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.models import Invitation
from surveys.indicators.presets import CLASSROOM
from tests.cast import Cast, make_person


def draft_campaign():
    """The cast and more teachers, on the classroom preset. `teacher` has one section of eight."""
    cast = Cast()
    cast.questionnaire.definition = CLASSROOM.layout.to_data()
    cast.questionnaire.save()
    for n in range(2):
        late = make_person(f"late-{n}", is_student=True)
        cast.teaching.section.enrolments.create(student=late)
    for n in range(9):
        department = (cast.maths, cast.arts)[n % 2]
        teacher = make_person(f"lecturer-{n}", is_teacher=True, department=department)
        cast.add_teaching(f"GE2{n:02}-01", teacher)
    return cast


def ballot(teacher, classes, gains, comment=""):
    """One answer code (0–3: 45, 60, 75 or 90 points) for all the items of each group."""
    codes = [teacher] * 4 + [classes] * 6 + [gains] * 3 + [classes]
    return Ballot(bytes(codes), (comment,))


def vote(ballots):
    """Cast these for `teacher`, and a seeded ballot from every student of the other teachers."""
    invitations = Invitation.objects.order_by("student_id")
    own = invitations.filter(box__teaching__teacher__number="teacher")
    for invitation, given in zip(own, ballots, strict=False):
        cast_ballot(invitation.pk, invitation.student_id, given)
    chance = random.Random(0)
    for invitation in invitations.exclude(pk__in=own):
        mean = 1 + invitation.box_id % 5 / 2.5
        codes = [min(3, max(0, round(chance.gauss(mean, 0.7)))) for _ in range(14)]
        cast_ballot(invitation.pk, invitation.student_id, Ballot(bytes(codes), ()))


def open_and_vote(ballots):
    draft_campaign().open()
    vote(ballots)
