import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from surveys.base.errors import Refused
from surveys.base.sheets import ProblemsFound, Sheet, read_table, write_workbook
from surveys.campaigns.rosters.imports import import_roster
from surveys.roster.importing import Listing, read_roster, roster_template
from surveys.roster.importing.co_teachers import split_teachers
from surveys.roster.importing.mapping import guess_mapping
from surveys.roster.importing.term_names import term_name
from surveys.roster.models import Department, Person, Section, Term
from tests.rosters import HEADER, ROWS, changed, csv, enrolments, load, roster_of, teachings

pytestmark = pytest.mark.django_db

TEACHING_LIST = csv(
    "学年,学期,开课学院,课程号,课程名称,课程性质,教学班,工号,姓名,上课时间",
    "2026-2027,1,数学学院,MA1,代数,必修,01,T1、T2,张伟、林晓,周一",
    "2026-2027,1,数学学院,MA1,代数,必修,01,T1、T2,张伟、林晓,周三",
    "2026-2027,1,信息学院,EE1,电路,实验,01,T3,郑华,周二",
)
ENROLMENT_LIST = csv(
    "学年学期,学号,姓名,性别,学院,手机,邮箱,课程号,教学班",
    "2026-2027学年第一学期,S1,王芳,女,文学院,13800000001,Wang@Example.EDU,MA1,01",
    "2026-2027学年第一学期,S2,李娜,女,法学院,13800000002,,EE1,1",
)


def test_f1_f3_every_way_of_saving_gives_the_same_roster(shared_data):
    folder = shared_data / "rosters"
    first = import_roster(roster_of((folder / "clean.csv").read_bytes(), term=""))
    counts = {"students": 12, "teachers": 4, "sections": 3, "teachings": 4, "enrolments": 24}
    assert (first.term, first.counts) == ("2026-2027-1", counts)
    assert len(enrolments("2026-2027-1")) == 24
    paths = list(folder.iterdir())
    assert len(paths) == 6
    for path in paths:
        again = import_roster(roster_of(path.read_bytes(), term=""), "replace-departments")
        assert (again.term, again.counts, changed(again)) == (first.term, counts, {}), path.name


@pytest.mark.parametrize("name", ["made-up-roster.xls", "made-up-roster.ods"])
def test_older_and_open_workbooks_give_the_same_roster(name):
    """Both have numeric IDs. The xls has merged cells; the ods is padded to a million rows."""
    plan = import_roster(roster_of(Path(__file__).with_name(name).read_bytes(), term=""))
    assert enrolments(plan.term) == {("1", "00123"), ("1", "2023010001")}
    assert teachings("2026-2027-1") == {("1", "T1")}
    assert str(Section.objects.get().department) == "数学学院"


def test_f2_repeats_make_no_duplicates_and_namesakes_stay_apart():
    lines = (
        "Section,Teacher ID,Teacher name,Student ID,Student name,Student e-mail",
        "MA-1,T1,张伟,s1,Ann O'Neil,Ann@Example.edu",
        "MA-1,T1,张伟,s1,Ann O'Neil,Ann@Example.edu",
        "MA-2,T2,张伟,S1,Ann O’Neil,ann@example.EDU",
    )
    load(*lines)
    assert list(Person.objects.filter(is_student=True).values_list("number", "email")) == [
        ("s1", "ann@example.edu")
    ]
    assert teachings() == {("MA-1", "T1"), ("MA-2", "T2")}
    assert enrolments() == {("MA-1", "s1"), ("MA-2", "s1")}
    assert changed(load(*lines)) == {}


def test_f4_ids_keep_their_digits_or_are_refused():
    rows = [["MA-1", "00123", "Ann"], ["MA-1", 2023010001.0, "Bob"], ["MA-1", "77.0", "Cy"]]
    import_roster(roster_of(write_workbook([Sheet("x", ["Section", "学号", "姓名"], rows)])))
    assert {number for _, number in enrolments()} == {"00123", "2023010001", "77"}
    with pytest.raises(ProblemsFound, match=r"Row 3, column “学号”.*lost its last digits"):
        load("Section,学号,姓名", "MA-1,88,Di", "MA-1,2.02301E+11,Ed")
    assert Person.objects.count() == 3


def test_f5_a_late_enrolment_lands_in_the_term_asked_for():
    load(HEADER, *ROWS, term="Spring")
    load(HEADER, *ROWS, term="Autumn")
    load("Section,Student ID,Student name", "MA1-01,S9,Late", term="spring")
    assert enrolments("Spring") - enrolments("Autumn") == {("MA1-01", "S9")}
    assert Section.objects.count() == 6


@pytest.mark.parametrize(
    "uploads",
    [
        [[TEACHING_LIST, ENROLMENT_LIST]],
        [[ENROLMENT_LIST, TEACHING_LIST]],
        [[TEACHING_LIST], [ENROLMENT_LIST]],
        [[ENROLMENT_LIST], [TEACHING_LIST]],
    ],
    ids=["together", "reversed", "teachings first", "enrolments first"],
)
def test_a_teaching_list_and_an_enrolment_list_join_up(uploads):
    for files in uploads:
        import_roster(roster_of(*files, term=""))
    assert [term.name for term in Term.objects.all()] == ["2026-2027-1"]
    assert {
        (
            section.course_name,
            section.course_type,
            section.department.name,
            *sorted(teaching.teacher.name for teaching in section.teachings.all()),
            *(enrolment.student.name for enrolment in section.enrolments.all()),
        )
        for section in Section.objects.all()
    } == {
        ("代数", "必修", "数学学院", "张伟", "林晓", "王芳"),
        ("电路", "实验", "信息学院", "郑华", "李娜"),
    }
    student = Person.objects.get(number="S1")
    assert (student.email, student.department.name) == ("wang@example.edu", "文学院")


def test_two_sheets_of_one_workbook_join_up_and_notes_are_named():
    book = write_workbook(
        [
            Sheet("Notes", ["Read me", "Please"], [["first", "line"]]),
            Sheet("Staff", ["Section", "Course", "Staff ID", "Name"], [["X-1", "Law", "T1", "Al"]]),
            Sheet("Students", ["Section", "Student ID", "Name"], [["X-1", "S1", "Bo"]]),
        ]
    )
    plan = import_roster(roster_of(book))
    assert (teachings(), enrolments()) == ({("X-1", "T1")}, {("X-1", "S1")})
    assert [problem.values for problem in plan.problems] == [["Notes"]]


@pytest.mark.parametrize("code", ["01", "Group 1", "Lecture"])
def test_serial_section_codes_are_told_apart_by_course_name(code):
    header = "Course,Section,Teacher ID,Student ID"
    load(header, f"Algebra,{code},T1,S1")
    load(header, f"Drawing,{code},T2,S2")
    load(header, f"Algebra,{code},T1,S3")
    assert sorted((s.course_name, s.enrolments.count()) for s in Section.objects.all()) == [
        ("Algebra", 2),
        ("Drawing", 1),
    ]
    with pytest.raises(ProblemsFound, match=r"Row 2.*Add the course code"):
        load("Section,Student ID", f"{code},S4")


def test_a_bare_enrolment_list_may_come_before_its_teaching_list():
    load("Section,Student ID", "X-1,S1")
    load("Course code,Course,Section,Teacher ID", "LA1,Law,X-1,T1")
    assert str(Section.objects.get()) == "Law (X-1)"
    assert (teachings(), enrolments()) == ({("X-1", "T1")}, {("X-1", "S1")})


def test_western_exports_with_split_names_and_dropped_rows():
    load(
        "CRN,Course Title,Instructor ID,Instructor,Student #,First Name,Last Name,E-Mail,Status",
        '1001,Law,"T1; T2","Doe, Jo; Roe, Al",S1,Ann,Lee,ann@example.edu,Enrolled',
        '1001,Law,"T1; T2","Doe, Jo; Roe, Al",S2,Bob,Kay,bob@example.edu,Dropped',
    )
    assert set(Person.objects.values_list("number", "name", "email")) == {
        ("T1", "Doe, Jo", ""),
        ("T2", "Roe, Al", ""),
        ("S1", "Ann Lee", "ann@example.edu"),
    }


@pytest.mark.parametrize("header", ["Subj,Course Number,Sec,Title", "Subject,Course,Section,Descr"])
def test_courses_with_one_number_are_told_apart_by_their_subject(header):
    load(f"{header},Student ID", "MATH,101,001,Basics,S1", "PHYS,101,001,Basics,S2")
    rows = Section.objects.values_list("course_code", "course_name", "enrolments__student__number")
    assert set(rows) == {("MATH 101", "Basics", "S1"), ("PHYS 101", "Basics", "S2")}
    assert changed(load("Course code,Section,Student ID", "MATH101,1,S1")) == {}


def test_a_learning_platform_lists_teachers_and_students_by_role():
    plan = load(
        "course_id,user_id,full_name,role,section_id,status",
        "LA1,T1,Al Roe,teacher,X-1,active",
        "LA1,S1,Bo Lee,StudentEnrollment,X-1,active",
        "LA1,S2,Cy Kay,student,X-1,inactive",
        "LA1,S3,Di Fox,student,X-1,Web Drop",
        "LA1,A1,Ed Orr,ta,X-1,active",
    )
    assert (teachings(), enrolments()) == ({("X-1", "T1")}, {("X-1", "S1")})
    assert Person.objects.get(is_teacher=True, is_student=False).name == "Al Roe"
    assert [problem.rows for problem in plan.problems] == [[4, 5], [6]]


@pytest.mark.parametrize(
    ("lines", "taught"),
    [
        (("Section,Instructor,Role,Student ID", "X-1,Al Roe,Primary Instructor,S1"), set()),
        (("教学班,教师信息,角色,学号", "X-1,张伟[T1],主讲教师,S1"), {("X-1", "T1")}),
    ],
)
def test_a_role_beside_a_teachers_name_makes_no_student_a_teacher(lines, taught):
    load(*lines)
    assert (teachings(), enrolments()) == (taught, {("X-1", "S1")})


def test_a_username_is_preferred_to_a_bare_id_which_may_number_the_rows():
    load("ID,Section,Username,Role", "1,X-1,S1,Student", "2,X-2,S1,Student")
    assert enrolments() == {("X-1", "S1"), ("X-2", "S1")}


@pytest.mark.parametrize(
    ("status", "stays"),
    [
        ("Enrolled from waitlist", True),
        ("Registered (add/drop)", True),
        ("Not dropped", True),
        ("Dropped from waitlist", False),
        ("Dropped in add/drop", False),
        ("Enrollment cancelled", False),
    ],
)
def test_a_status_may_mention_leaving_without_meaning_it(status, stays):
    load("Section,Student ID,Status", f"X-1,S1,{status}")
    assert enrolments() == ({("X-1", "S1")} if stays else set())


def test_a_databases_word_for_nothing_makes_no_person_or_department():
    header = "Section,Teacher ID,Teacher name,Student ID,Student name,Student department"
    load(header, "X-1,NULL,NULL,S1,Null,#N/A", "X-2,T1,Al,-,-,-")
    assert set(Person.objects.values_list("number", "name")) == {("S1", "Null"), ("T1", "Al")}
    assert Person.objects.get(number="S1").department is None
    with pytest.raises(ProblemsFound, match="student's ID is missing"):
        load(header, "X-1,T1,Al,N/A,Bo,")


def test_a_file_of_several_terms_needs_one_named():
    lines = ("Term,Section,Student ID", "2026 autumn,X-1,S1", "2027 spring,X-1,S2")
    with pytest.raises(ProblemsFound, match="several terms"):
        load(*lines, term="")
    load(*lines, term="2027 spring")
    assert enrolments("2027 spring") == {("X-1", "S2")}


def test_a_file_without_a_term_needs_one_named():
    with pytest.raises(Refused, match="Name the term"):
        load("学期,教学班,学号", "1,X-1,S1", term="")


@pytest.mark.parametrize(
    ("year", "term", "name"),
    [
        ("2026-2027", "1", "2026-2027-1"),
        ("2026-2027学年", "第二学期", "2026-2027-2"),
        ("2026-2027", "2026-2027-1", "2026-2027-1"),
        ("2026", "Fall", "2026 Fall"),
    ],
)
def test_term_names(year, term, name):
    assert term_name(year, term) == name


@pytest.mark.parametrize(
    ("ids", "names", "pairs"),
    [
        ("T1", "Doe, Jo", [("T1", "Doe, Jo")]),
        ("AB/12", "Jo Doe", [("AB/12", "Jo Doe")]),
        ("T1,T2", "Jo Doe, Al Roe", [("T1", "Jo Doe"), ("T2", "Al Roe")]),
        ("T1/T2", "张伟/林晓", [("T1", "张伟"), ("T2", "林晓")]),
        ("T1 T2", "张伟 林晓", [("T1", "张伟"), ("T2", "林晓")]),
        ("T1；T2", "", [("T1", ""), ("T2", "")]),
        ("", "张伟[T1],林晓（T2）", [("T1", "张伟"), ("T2", "林晓")]),
        ("", "T1/张伟/教授;T2/林晓/讲师", [("T1", "张伟"), ("T2", "林晓")]),
        ("", "待定", []),
        ("T1", "张伟、林晓", None),
        ("T1,T2", "Jo Doe", None),
    ],
)
def test_co_teachers_in_one_cell(ids, names, pairs):
    assert split_teachers(ids, names) == pairs


@given(st.text(",;/、[]() T1张a", max_size=12), st.text(",;/、[]() T1张a", max_size=12))
def test_any_teacher_cells_are_read_or_reported(ids, names):
    row = {"section": "X", "teacher_id": ids, "teacher_name": names}
    roster = read_roster([Listing.from_rows([row])], "Spring")
    assert all(roster.people)
    assert not (roster.people and roster.problems.errors)


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_column_of_the_template_is_recognised(language):
    book = CalamineWorkbook.from_filelike(io.BytesIO(roster_template(language)))
    (headers,) = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    table = read_table(csv(",".join(headers), ",".join("x" * len(headers))))
    assert sorted(guess_mapping(table).values()) == sorted(headers)


def test_json_rows_go_the_same_way():
    rows = [
        {"section": "X-1", "department": "Law", "teacher_id": "T1", "teacher_name": "Al"},
        {"section": "X-1", "student_id": " S1\0", "student_name": "Bo"},
    ]
    import_roster(read_roster([Listing.from_rows(rows)], "Spring"))
    assert (teachings(), enrolments()) == ({("X-1", "T1")}, {("X-1", "S1")})
    assert Department.objects.get().name == "Law"


def test_namesake_courses_stay_apart_once_their_codes_are_known():
    load("Course,Section,Student ID", "Law,01,S1")
    load("Course code,Course,Section,Student ID", "LA1,Law,01,S1", "LA2,Law,01,S2")
    rows = Section.objects.values_list("course_code", "enrolments__student__number")
    assert set(rows) == {("LA1", "S1"), ("LA2", "S2")}
