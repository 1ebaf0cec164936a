import pytest
from django.urls import reverse

from surveys.base.errors import Refused
from surveys.base.models import AuditEvent
from surveys.base.sheets import ProblemsFound, read_table
from surveys.campaigns.rosters.imports import import_roster
from surveys.roster.importing import Listing, read_roster
from surveys.roster.importing.mapping import guess_mapping
from surveys.roster.models import Person
from surveys.roster.people.leaving import erase_person
from surveys.roster.sign_in.codes import make_codes
from tests.rosters import changed, csv, load

pytestmark = pytest.mark.django_db


def home_classes():
    return dict(Person.objects.exclude(home_class="").values_list("number", "home_class"))


@pytest.fixture
def classes(cast):
    """Three students of one section, whose order by class is not their order by ID."""
    students = sorted(cast.students_of(cast.teaching), key=lambda one: one.number)[:3]
    for student, name in zip(students, ("物理1班", "数学<2>班", "数学<2>班"), strict=True):
        Person.objects.filter(pk=student.pk).update(home_class=name, department=cast.maths)
    return [student.number for student in students]


def test_an_import_sets_and_corrects_the_class_and_a_blank_keeps_it():
    header = "教学班,工号,教师姓名,学号,学生姓名,行政班"
    rows = ("A,T1,张伟,S1,王芳,数学1班", "A,T1,张伟,S2,李娜,-", "B,T1,张伟,,,数学1班")
    load(header, *rows)
    assert home_classes() == {"S1": "数学1班"}
    assert changed(load(header, *rows)) == {}
    load(header, "A,T1,张伟,S1,王芳,", "A,T1,张伟,S2,李娜,数学2班")
    assert home_classes() == {"S1": "数学1班", "S2": "数学2班"}
    with pytest.raises(ProblemsFound, match="up to 100 characters"):
        load(header, "A,T1,张伟,S1,王芳," + "班" * 101)


def test_pushed_rows_give_the_class():
    row = {"section": "A", "student_id": "S1", "student_home_class": " Year 1  B "}
    import_roster(read_roster([Listing.from_rows([row])], "2027"))
    assert home_classes() == {"S1": "Year 1 B"}


@pytest.mark.parametrize(
    ("lines", "is_home_class"),
    [
        (("教学班,学号,班级", "A,S1,数1", "B,S1,数1", "A,S2,数2"), True),
        (("班级,学号,教学班", "数1,S1,A", "数2,S2,A"), True),
        (("教学班,学号,班级", "A,S1,代数1班", "B,S1,几何3班"), False),
        (("教学班,班级,学号", "A,代数1班,S1", "A,代数1班,S2", "B,代数2班,S3"), False),
        (("课程号,学号,班级", "MA1,S1,01", "MA1,S2,02"), False),
        (("教学班,工号,行政班", "A,T1,数1"), False),
    ],
)
def test_a_class_column_is_the_home_class_only_if_it_follows_the_student(lines, is_home_class):
    assert ("student_home_class" in guess_mapping(read_table(csv(*lines)))) == is_home_class


def test_the_office_edits_finds_and_erases_it(cast, client_of):
    office, student = client_of(cast.office), cast.student
    typed = {"name": student.name, "number": student.number, "student": "on"}
    office.post(reverse("person", args=[student.pk]), typed | {"home_class": "Year 1 B"})
    assert AuditEvent.objects.get(action="Changed a home class").person == student
    assert list(office.get(reverse("people"), {"q": "year b"}).context["page"]) == [student]
    assert office.get(reverse("people"), {"sort": "class"}).context["page"][0] == student
    erase_person(cast.admin, student)
    assert home_classes() == {}


def test_slips_come_class_by_class_or_for_one_class(cast, classes, client_of):
    Person.objects.filter(is_student=True).update(department=cast.maths)
    slips = make_codes(cast.office, None).slips
    assert [slip.number for slip in slips[:3]] == [*classes[1:], classes[0]]
    with pytest.raises(Refused, match="Nobody here is in the home class “数学”"):
        make_codes(cast.office, None, home_class="数学")
    office, typed = (
        client_of(cast.office),
        {"who": "students", "days": 9, "home_class": "数学<2>班"},
    )
    assert office.post(reverse("codes"), typed).text.count("数学&lt;2&gt;班") == 2
    file = office.post(reverse("codes"), typed | {"excel": "1"})
    names, rows = read_table(file.getvalue()).distinct("Home class")
    assert [names[row] for row in rows] == ["数学<2>班"] * 2


def test_who_has_finished_is_searched_and_sorted_by_class(cast, classes, client_of):
    cast.open()
    address = reverse("campaign-completion", args=[cast.campaign.pk])
    page = client_of(cast.office).get(address, {"q": "班", "sort": "class"})
    assert [row.home_class for row in page.context["rows"]] == ["数学<2>班", "数学<2>班", "物理1班"]
    assert "物理1班" in page.text
