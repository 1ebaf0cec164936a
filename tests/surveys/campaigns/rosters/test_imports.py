import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import Invitation
from surveys.campaigns.rosters import corrections
from surveys.roster.departments import save_department
from surveys.roster.importing import Mode
from surveys.roster.models import Department, Person, Section, SignOff, Teaching, Term
from tests.cast import make_person
from tests.rosters import HEADER, ROWS, changed, enrolments, load, teachings

pytestmark = pytest.mark.django_db

AFTER_ADD_DROP = (HEADER, "Maths,MA1,Algebra,MA1-01,T9,Ida,S2,Bob")


def section(code):
    return Section.objects.get(code=code)


@pytest.mark.parametrize(
    ("mode", "dropped"),
    [
        (Mode.ADD, {}),
        (Mode.REPLACE, {"teachings dropped": 1, "enrolments dropped": 1}),
        (
            Mode.DEPARTMENTS,
            {"teachings dropped": 1, "enrolments dropped": 1, "sections dropped": 1},
        ),
    ],
)
def test_dropping_stays_within_what_the_file_covers(mode, dropped):
    load(HEADER, *ROWS)
    plan = load(*AFTER_ADD_DROP, mode=mode)
    assert changed(plan) == {"people added": 1, "teachings added": 1, **dropped}
    assert (("MA1-01", "S1") in enrolments()) == (mode == Mode.ADD)
    assert Teaching.objects.filter(teacher__number="T1").exists() == (mode == Mode.ADD)
    assert section("MA2-01").left_out == (mode == Mode.DEPARTMENTS)
    assert not section("AR1-01").left_out
    assert {("MA2-01", "S1"), ("AR1-01", "S3")} <= enrolments()
    load(HEADER, *ROWS)
    assert not section("MA2-01").left_out


def test_a_teaching_list_drops_no_student_and_an_enrolment_list_no_teacher():
    load(HEADER, *ROWS)
    assert changed(load("Section,Teacher ID", "MA1-01,T1", mode=Mode.DEPARTMENTS)) == {}
    assert changed(load("Section,Student ID", "MA2-01,S1", mode=Mode.DEPARTMENTS)) == {}


def test_details_are_corrected():
    load(HEADER, *ROWS)
    plan = load(
        f"{HEADER},Student e-mail", "Physics,MA1,Algebra I,MA1-01,T1,Ada,S1,Anne,a@example.edu"
    )
    assert changed(plan) == {"departments added": 1, "people changed": 1, "sections changed": 1}
    algebra, student = section("MA1-01"), Person.objects.get(number="S1")
    assert (algebra.course_name, algebra.department.name) == ("Algebra I", "Physics")
    assert (student.name, student.email) == ("Anne", "a@example.edu")


def test_hand_corrections_survive_a_reimport():
    rows = (*ROWS, "Maths,ST1,Algebra,ST1-01,T1,Ada,S3,Cy")
    load(HEADER, *rows)
    by = make_person("office", is_office=True)
    corrections.merge_section(section("ST1-01"), section("MA1-01"), by)
    corrections.leave_out_section(section("AR1-01"), True, by)
    corrections.leave_out_teaching(Teaching.objects.get(teacher__number="T2"), True, by)
    corrections.add_teacher(section("MA2-01"), make_person("T8"), by)
    corrections.enrol_student(section("MA2-01"), make_person("S8"), by)
    arts = Department.objects.get(name="Arts")
    corrections.edit_section(
        section("MA2-01"), by, course_name="G", course_type="", department=arts
    )
    save_department(Department.objects.get(name="Maths"), "Mathematics", None, by)
    before = [list(model.objects.order_by("pk").values()) for model in (Section, Teaching)]
    assert changed(load(HEADER, *rows, mode=Mode.DEPARTMENTS)) == {}
    assert [list(model.objects.order_by("pk").values()) for model in (Section, Teaching)] == before


def test_only_a_changed_list_loses_its_sign_off():
    load(HEADER, *ROWS)
    head = make_person("head")
    for department in Department.objects.all():
        SignOff.objects.create(term=Term.objects.get(), department=department, by=head)
    load(HEADER, *ROWS)
    assert SignOff.objects.count() == 2
    load("Section,Student ID", "MA1-01,S3")
    assert SignOff.objects.get().department.name == "Arts"


def lines_of(cast, teacher, students):
    rows = (f"MA101,MA101-01,{teacher.number},{student.number}" for student in students)
    return "Course code,Section,Teacher ID,Student ID", *rows


def test_b8_dropping_and_enrolling_again_gives_no_second_ballot(cast):
    cast.open()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]])
    students = cast.students_of(cast.teaching)
    voter = Invitation.objects.get(state="used").student
    one_other = [next(student for student in students if student != voter)]
    for listed in (one_other, students):
        load(*lines_of(cast, cast.teacher, listed), term=cast.term.name, mode=Mode.REPLACE)
        assert (cast.box().ballots, cast.box().invited) == (1, 6)
        assert [invitation.state for invitation in voter.invitations.all()] == ["used"]


def test_a_dropped_teaching_keeps_its_ballots_and_can_return(cast):
    cast.open()
    cast.vote(cast.teaching, [[4, 4, 4, 4, 4]])
    students = cast.students_of(cast.teaching)
    for teacher, left_out, unused in ((cast.colleague, True, 0), (cast.teacher, False, 5)):
        load(*lines_of(cast, teacher, students), term=cast.term.name, mode=Mode.REPLACE)
        cast.teaching.refresh_from_db()
        box = cast.box()
        assert (cast.teaching.left_out, box.ballots, box.invited) == (left_out, 1, 6)
        assert len(cast.unused_invitations()) == unused


def test_a_term_whose_campaigns_have_closed_is_pointed_out(cast):
    lines = lines_of(cast, cast.teacher, [cast.student])
    cast.open()
    assert not load(*lines, term=cast.term.name).problems
    close_campaign(cast.campaign, cast.office)
    (warning,) = load(*lines, term=cast.term.name).problems.warnings
    assert "have all closed" in warning.message


def test_queries_do_not_grow_with_the_file():
    counts = []
    for term, size in (("warm", 1), ("small", 2), ("large", 200)):
        rows = [f"{term},C{n},Course,X-{n},{term}T{n},Al,{term}S{n},Bo" for n in range(size)]
        with CaptureQueriesContext(connection) as queries:
            load(HEADER, *rows, term=term)
        counts.append(len(queries))
    assert counts[2] <= counts[1]


small_lists = st.sets(st.tuples(*[st.sampled_from("123")] * 3), min_size=1, max_size=8)


@settings(max_examples=15)
@given(small_lists, small_lists)
def test_replacing_makes_the_listed_sections_equal_the_file(first, second):
    def lines(rows):
        return "Section,Teacher ID,Student ID", *(f"X-{x},T{t},S{s}" for x, t, s in sorted(rows))

    kept = {row for row in first if row[0] not in {x for x, _, _ in second}} | second
    with transaction.atomic():
        load(*lines(first))
        load(*lines(second), mode=Mode.REPLACE)
        assert enrolments() == {(f"X-{x}", f"S{s}") for x, _, s in kept}
        assert teachings() == {(f"X-{x}", f"T{t}") for x, t, _ in kept}
        transaction.set_rollback(True)
