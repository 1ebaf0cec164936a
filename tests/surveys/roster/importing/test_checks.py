import pytest

from surveys.base.sheets import ProblemsFound
from surveys.roster.models import Department, Person, Term
from tests.cast import make_person
from tests.rosters import HEADER, ROWS, load

pytestmark = pytest.mark.django_db

WITH_MAIL = "Section,Teacher ID,Teacher name,Student ID,Student name,Student e-mail"


@pytest.mark.parametrize(
    ("row", "cause", "rows"),
    [
        ("Arts,AR1,Drawing,AR1-01,T3,Dora,S2,Eve", "two different names", [3, 6]),
        ("Arts,AR1,Drawing,AR1-01,T3,Dora,t1,Eve", "two different names", [6]),
        ("Arts,MA1,Algebra,MA1-01,T1,Ada,S3,Cy", "two different departments", [6]),
        ("Maths,MA1,Logic,MA1-01,T1,Ada,S3,Cy", "two different course names", [6]),
        ("Arts,AR1,Drawing,,T3,Dora,S4,Eve", "section is missing", [6]),
        ("Arts,AR1,Drawing,AR1-01,T3,Dora,,Eve", "student's ID is missing", [6]),
        ("Arts,AR1,Drawing,AR1-01,,Dora,S4,Eve", "staff ID is missing", [6]),
        ("Arts,AR1,Drawing,AR1-01,T3;T4,Dora,S4,Eve", "do not pair up", [6]),
        (f"Arts,AR1,Drawing,AR1-01,T3,Dora,{'S' * 65},Eve", "up to 64", [6]),
        (f"Arts,AR1,Drawing,AR1-01,T3,{'x' * 2001},S4,Eve", "up to 2000", [6]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_error_names_its_rows_and_stores_nothing(row, cause, rows):
    with pytest.raises(ProblemsFound) as raised:
        load(HEADER, *ROWS, row)
    problem = raised.value.problems.errors[0]
    assert cause in problem.message
    assert sorted(problem.rows) == rows
    assert [model.objects.count() for model in (Term, Person, Department)] == [0, 0, 0]


def test_a_student_cannot_land_in_a_teachers_account():
    load(HEADER, *ROWS)
    with pytest.raises(ProblemsFound, match="belongs to someone with another name"):
        load("Section,Student ID,Student name", "MA1-01,t3,Eve")
    assert not Person.objects.get(number="T3").is_student


def test_lost_leading_zeros_do_not_make_a_second_person():
    load("Section,学号,姓名", "X-1,00123,王芳")
    with pytest.raises(ProblemsFound, match="leading zeros"):
        load("Section,学号,姓名", "X-1,123,王芳")


def test_an_administrator_keeps_their_address_and_roles():
    admin = make_person("A1", name="Ann", is_admin=True)
    plan = load(WITH_MAIL, "X-1,T1,Ada,a1,Ann,other@example.edu")
    admin.refresh_from_db()
    assert (admin.email, admin.is_admin, admin.is_student) == ("a1@example.edu", True, True)
    said = " ".join(problem.message for problem in plan.problems.warnings)
    assert "never changes an office or administrator's address" in said
    assert "also become teachers or students" in said


def test_doubtful_addresses_are_not_stored():
    make_person("old")
    plan = load(
        WITH_MAIL,
        "X-1,T1,Ada,S1,Ann,same@example.edu",
        "X-1,T1,Ada,S2,Bob,Same@example.edu",
        "X-1,T1,Ada,S3,Cy,old@example.edu",
        "X-1,T1,Ada,S4,Di,none",
        "X-1,T1,Ada,S5,Ed,ed@example.edu",
    )
    stored = Person.objects.filter(is_student=True).exclude(email="")
    assert [person.number for person in stored] == ["S5"]
    assert sorted(sorted(problem.rows) for problem in plan.problems.warnings) == [[2, 3, 4], [5]]


def test_a_switched_off_account_stays_off():
    make_person("S1", name="Ann", is_student=True, is_active=False)
    (warning,) = load(HEADER, *ROWS).problems
    assert "stay off" in warning.message
    assert not Person.objects.get(number="S1").is_active


def test_teachers_with_different_students_are_pointed_out():
    (warning,) = load(WITH_MAIL, "X-1,T1,Ada,S1,Ann,", "X-1,T2,Carl,S2,Bob,").problems
    assert "listed with different students" in warning.message
