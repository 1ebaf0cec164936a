"""Functions for `site.call`, which fill a running site and look into its database."""

import uuid
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection
from django.utils import timezone

from evaluation.scoring.models import Run, TeachingResult
from evaluation.scoring.runs import start_run
from surveys.base.models import Job
from surveys.campaigns.ballot_box import Ballot, unpack_comments
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import Campaign, Invitation
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Department, Person, Term
from tests.cast import LAYOUT, Cast, make_person

WIDTH = len(LAYOUT.questions)


@dataclass(frozen=True)
class Voter:
    """A student with one invitation, and a ballot that nobody else in the campaign casts."""

    number: str
    invitation: int
    box: int
    codes: bytes
    comment: str

    @property
    def path(self):
        return f"/rate/{self.invitation}/"

    @property
    def form(self):
        answers = {f"q{n}": f"{LAYOUT.scale.points[code]:g}" for n, code in enumerate(self.codes)}
        return {**answers, "c0": self.comment}


class NewTerm(Cast):
    """Only the cast's methods and office, so that it can be made many times in one database."""

    def __init__(self):
        self.tag = uuid.uuid4().hex[:8]
        self.office = Person.objects.filter(number="office").first() or make_person(
            "office", is_office=True, is_admin=True
        )
        self.department = Department.objects.create(name=f"Department {self.tag}")
        self.term = Term.objects.create(name=f"Term {self.tag}")
        self.questionnaire = Questionnaire.objects.create(
            name=f"Lectures {self.tag}", definition=LAYOUT.to_data()
        )
        self.campaign = self.add_campaign(f"Campaign {self.tag}")


def open_term(sections=2, students=6):
    """An open campaign with people of its own. Returns its id and its voters (3,125 at most)."""
    term = NewTerm()
    for n in range(sections):
        teacher = make_person(f"{term.tag}-t{n}", is_teacher=True, department=term.department)
        term.add_teaching(f"{term.tag}-{n}", teacher, students)
    open_campaign(term.campaign, term.office)
    invitations = Invitation.objects.filter(box__campaign=term.campaign).order_by("pk")
    return term.campaign.pk, [
        Voter(number, pk, box, _codes(n), f"remark {n:04} of {term.tag}")
        for n, (number, pk, box) in enumerate(
            invitations.values_list("student__number", "pk", "box")
        )
    ]


def _codes(n):
    scattered = n * 1237 % 5**WIDTH
    return bytes(scattered // 5**place % 5 for place in range(WIDTH))


def vote(voters):
    for voter in voters:
        student = Invitation.objects.get(pk=voter.invitation).student_id
        cast_ballot(voter.invitation, student, Ballot(voter.codes, (voter.comment,)))


def close(campaign):
    close_campaign(Campaign.objects.get(pk=campaign), None)


def closed_term(sections=2):
    campaign, voters = open_term(sections)
    vote(voters)
    close(campaign)
    return campaign


def box_contents(campaign):
    """Every ballot as (box, codes) and every comment as (box, text), both sorted."""
    ballots, comments = [], []
    for box in Campaign.objects.get(pk=campaign).boxes.defer(None):
        answers = bytes(box.answers)
        ballots += [(box.pk, answers[at : at + WIDTH]) for at in range(0, len(answers), WIDTH)]
        comments += [(box.pk, text) for _, text in unpack_comments(box.comments)]
    return sorted(ballots), sorted(comments)


def contents_from(voters):
    """What `box_contents` gives once exactly these have voted."""
    return sorted((v.box, v.codes) for v in voters), sorted((v.box, v.comment) for v in voters)


def run_models(campaign):
    """Start a run, and return its job's id."""
    office = Person.objects.get(number="office")
    return start_run(Campaign.objects.get(pk=campaign), office).job_id


def job_of(job):
    return Job.objects.get(pk=job)


def stored_by(job):
    """Whether the job's run is marked as finished, and how many results it has."""
    run = Run.objects.get(job=job)
    return run.finished_at is not None, TeachingResult.objects.filter(analysis__run=run).count()


def let_a_minute_pass(state="queued"):
    """For the jobs in this state, so that the next sweep finds them quiet."""
    Job.objects.filter(state=state).update(touched_at=timezone.now() - timedelta(minutes=1))


def is_idle():
    let_a_minute_pass()
    return not Job.objects.filter(state__in=Job.UNFINISHED).exists()


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters or None)
        return cursor.fetchall() if cursor.description else None
