"""A tiny made-up university that most tests share."""

from datetime import timedelta

from django.utils import timezone

from models_engine.scales import FIVE_GRADE, Wording
from surveys.base.attempts import work_on
from surveys.base.models import Job
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.lifecycle import open_campaign
from surveys.campaigns.models import Campaign, Invitation
from surveys.indicators.layout import Indicator, Layout
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Department, Enrolment, Person, Section, Teaching, Term


def item(code):
    return Indicator(code, Wording(f"Question {code}", f"问题 {code}"))


#: Five questions: four items in two groups, then the overall item. Two comment prompts.
LAYOUT = Layout(
    FIVE_GRADE,
    (
        Indicator("A", Wording("Process", "过程"), (item("A1"), item("A2"))),
        Indicator("B", Wording("Outcomes", "效果"), (item("B1"), item("B2"))),
    ),
    overall=item("overall"),
    prompts=(
        Wording("What helped?", "哪些有帮助？"),
        Wording("What should change?", "哪些应改进？"),
    ),
)


def make_person(number, **fields):
    fields.setdefault("name", f"Person {number}")
    return Person.objects.create(number=number, email=f"{number.lower()}@example.edu", **fields)


class Cast:
    """`teacher` and `colleague` teach two sections of one course in `maths`, which `head` leads.
    `outsider` teaches in `arts`, which `other_head` leads. Each section has six students.
    """

    def __init__(self):
        self.maths = Department.objects.create(name="Mathematics")
        self.arts = Department.objects.create(name="Arts")
        self.term = Term.objects.create(name="2026 autumn")
        self.office = make_person("office", is_office=True)
        self.admin = make_person("admin", is_admin=True)
        self.observer = make_person("observer", is_observer=True)
        self.head = make_person("head", is_head=True)
        self.other_head = make_person("other-head", is_head=True)
        self.head.heads.add(self.maths)
        self.other_head.heads.add(self.arts)
        self.teacher = make_person("teacher", is_teacher=True, department=self.maths)
        self.colleague = make_person("colleague", is_teacher=True, department=self.maths)
        self.outsider = make_person("outsider", is_teacher=True, department=self.arts)
        self.teaching = self.add_teaching("MA101-01", self.teacher)
        self.colleague_teaching = self.add_teaching("MA101-02", self.colleague)
        self.outsider_teaching = self.add_teaching("AR101-01", self.outsider)
        self.student = self.students_of(self.teaching)[0]
        self.questionnaire = Questionnaire.objects.create(
            name="Lectures", definition=LAYOUT.to_data()
        )
        self.campaign = self.add_campaign("End of term")  # a draft, whose dates include now

    def add_teaching(self, code, teacher, students=6):
        course = code.partition("-")[0]
        section = Section.objects.create(
            term=self.term,
            code=code,
            course_code=course,
            course_name=f"Course {course}",
            department=teacher.department,
        )
        people = Person.objects.bulk_create(
            Person(
                number=f"{code}-s{n}",
                name=f"Student {n} of {code}",
                email=f"{code.lower()}-s{n}@example.edu",
                is_student=True,
            )
            for n in range(students)
        )
        Enrolment.objects.bulk_create(Enrolment(section=section, student=s) for s in people)
        return Teaching.objects.create(section=section, teacher=teacher)

    def add_campaign(self, name):
        now = timezone.now()
        campaign = Campaign.objects.create(
            name=name,
            term=self.term,
            opens_at=now - timedelta(days=1),
            closes_at=now + timedelta(days=7),
        )
        campaign.choices.create(questionnaire=self.questionnaire)
        return campaign

    def students_of(self, teaching):
        return list(Person.objects.filter(enrolments__section=teaching.section).order_by("pk"))

    def open(self):
        open_campaign(self.campaign, self.office)

    def box(self, teaching=None):
        return self.campaign.boxes.defer(None).get(teaching=teaching or self.teaching)

    def unused_invitations(self, teaching=None):
        return list(Invitation.objects.filter(box=self.box(teaching), state="open").order_by("pk"))

    def vote(self, teaching, ballots, comments=()):
        """Cast ballots of answer codes (0–4); the first ones carry one of `comments` each."""
        invitations = self.unused_invitations(teaching)
        for n, codes in enumerate(ballots):
            ballot = Ballot(bytes(codes), tuple(comments[n : n + 1]))
            cast_ballot(invitations[n].pk, invitations[n].student_id, ballot)


def work_off():
    """Do every waiting job in this process. Scrubbing cannot run in a test's transaction."""
    waiting = Job.objects.filter(state="queued").exclude(kind="scrub-boxes").order_by("pk")
    while job := waiting.first():
        work_on(job.pk)
