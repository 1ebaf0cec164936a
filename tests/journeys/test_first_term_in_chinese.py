"""An office's first term, from an empty site to a closed campaign, in Chinese."""

import io
import re
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.journeys import steps
from tests.journeys.users import PHONE, english_in
from tests.processes.programs import wait_until
from tests.processes.sites import EmbeddedSite

pytestmark = pytest.mark.sqlite

# Everyone here is made up.
TERM, CAMPAIGN, DEPARTMENT = "2026-2027-1", "期末评教", "数学学院"
ALGEBRA = ("MA101", "高等代数", "MA101-01", "T01", "王建国")
CROSS_LISTED = ("MA102", "线性代数", "MA102-01", "T01", "王建国")
THESIS = ("MA400", "毕业论文", "MA400-01", "T02", "李秀英")
STUDENTS = {f"202600{n}": f"赵{name}" for n, name in enumerate("一二三四五六", 1)}
STUDENT, LATECOMER = "2026001", "2026005"
CAMPUS_TIME = ZoneInfo("Asia/Shanghai")
DEADLINE = f"{datetime.now(CAMPUS_TIME) + timedelta(days=40):%Y-%m-%d}"
PASSWORD = "plum-rain-in-june"
NEW_WORDING = "板书清楚，便于记笔记"


def address_of(number):
    return f"{number.lower()}@example.edu"


def registrars_export(without=None):
    """The last student takes algebra under its other code."""
    numbers = list(STUDENTS)
    lines = [
        f"示例大学{TERM}学期选课名单",
        "学年学期,开课学院,课程代码,课程名称,教学班,教师工号,教师姓名,学号,姓名,学生邮箱",
    ]
    for section, takers in ((ALGEBRA, numbers[:5]), (CROSS_LISTED, numbers[5:]), (THESIS, numbers)):
        lines += [
            ",".join([TERM, DEPARTMENT, *section, n, STUDENTS[n], address_of(n)])
            for n in takers
            if n != without
        ]
    return "\r\n".join(lines).encode("gbk")


def typed_up_forms():
    answers = ("优秀,良好", "良好,良好", "优秀,优秀", "中等,良好", "优秀,中等", "良好,优秀")
    rows = [f"赵{n},王建国,解析几何,{pair}" for n, pair in enumerate(answers)]
    return "\r\n".join(["填表人,讲课的人,教学班,讲解清楚,作业适量", *rows]).encode("gbk")


@pytest.fixture
def site():
    with EmbeddedSite() as site:
        yield site


def test_an_office_runs_its_first_term_in_chinese(site, new_user):
    new_user = partial(new_user, language="zh-hans")
    office = new_user()
    become_first_administrator(office, site)
    import_roster(office)
    correct_roster(office)
    import_again_after_add_drop(office)
    add_head_and_supervisor(office)
    sign_off(new_user(), site)
    make_questionnaires(office)
    plan_campaign(office)
    give_algebra_a_later_deadline(office)
    assign_supervisor(office)
    pass_readiness_check(office)
    steps.open_campaign(office)

    rate_one_and_decline_one(new_user(device=PHONE))
    observe(new_user(device=PHONE))
    rate_oneself(new_user(), site, print_code(office))
    follow_responses(office)
    remind(office, site)
    show_qr_code(office, site)
    export_completion(office)
    office.tab("Summary")
    steps.close_campaign(office)
    import_existing_ratings(office)
    copy_to_next_term(office)


def test_english_is_told_from_names_codes_and_addresses():
    text = "导出 Excel 或 CSV\nMA101-01 t01@example.edu\n保存 Save\nhttp://127.0.0.1/rate/\nof"
    assert english_in(text) == {"保存 Save", "of"}


def become_first_administrator(office, site):
    link = wait_until(lambda: re.search(r"http\S+/welcome/\S+", site.web.log), "the one-time link")
    office.open(link[0])
    office.fill("Your name", "周敏")
    office.fill("Your staff ID", "A01")
    type_new_password(office)
    office.fill("University", "示例大学")
    expect(office.field("Time zone")).to_have_value("Asia/Shanghai")
    office.press("Create my account")
    office.sees_heading("Welcome to Pingjiao")


def type_new_password(user):
    user.fill("New password", PASSWORD)
    user.fill("New password, once more", PASSWORD)


def import_roster(office):
    steps.take_next_step(office, "Import the roster")
    office.upload("The registrar's file or files", "选课名单.csv", registrars_export(LATECOMER))
    office.press("Check the file")
    steps.wait_for_job(office, "What will change")
    for title, count in {"Sections": 3, "Teachers": 2, "Students": 5, "Enrolments": 10}.items():
        expect(office.figure(title)).to_have_text(str(count))
    office.press("Import")
    steps.wait_for_job(office, TERM)


def correct_roster(office):
    """Algebra gets a second teacher and its cross-listed students; nobody rates the thesis."""
    office.follow("高等代数")
    office.fill("Staff ID", "T02")
    office.press("Add a teacher")
    office.sees("李秀英")
    office.go_up_to(TERM)
    office.follow("线性代数")
    office.follow("Merge")
    office.press("Merge into this one", office.row("高等代数"))
    office.go_up_to(TERM)
    office.follow("毕业论文")
    office.press("Leave out", office.main.locator(".heading"))
    office.go_up_to(TERM)
    expect(office.figure("Teachings to be rated")).to_have_text("2")


def import_again_after_add_drop(office):
    office.follow("Import a roster")
    office.upload("The registrar's file or files", "补选后.csv", registrars_export())
    office.press("Check the file")
    steps.wait_for_job(office, "What will change")
    expect(office.main).to_contain_text(STUDENTS[LATECOMER])
    office.press("Import")
    steps.wait_for_job(office, TERM)
    expect(office.figure("Teachings to be rated")).to_have_text("2")  # the corrections are kept


def add_head_and_supervisor(office):
    describe_new_person(office, "孙立", "H01")
    office.unfold("Department head")
    office.tick(DEPARTMENT, office.named("group", "Head of"))
    office.press("Save")
    describe_new_person(office, "吴静", "S01")
    office.tick("Supervisor or peer")
    office.press("Save")


def describe_new_person(office, name, number):
    office.menu("People")
    office.follow("Add a person")
    office.fill("person|Name", name)
    office.fill("Student or staff ID", number)
    office.fill("E-mail address (optional)", address_of(number))


def sign_off(head, site):
    head.open(site.url)
    steps.sign_in_by_mail(head, "H01", address_of("H01"))
    head.menu("Check the roster")
    head.follow(DEPARTMENT)
    expect(head.row("高等代数").first).to_contain_text("李秀英")
    head.press("Sign off this list")
    head.follow("Check the roster")
    expect(head.row(DEPARTMENT)).to_contain_text(head.words("Signed off"))


def make_questionnaires(office):
    steps.take_next_step(office, "Make a questionnaire")
    office.press("Use this", office.row("课堂教学评价"))
    office.follow("Edit")
    item = office.words("Item %(number)s", number="1.1")
    office.fill(office.words("%(title)s, in Chinese", title=item), NEW_WORDING)
    office.press("Save")
    expect(office.named("cell", NEW_WORDING)).to_be_visible()
    office.menu("Questionnaires")
    office.press("Use this", office.row("听课评价"))


def plan_campaign(office):
    steps.take_next_step(office, "Plan a campaign")
    office.fill("Name", CAMPAIGN)
    steps.choose_containing(office, "Students' questionnaire", "课堂教学评价")
    office.press("Create the draft")


def give_algebra_a_later_deadline(office):
    office.tab("Section dates")
    office.follow("Give sections their own dates")
    office.row("高等代数").get_by_role("checkbox").check()
    office.fill("Opens", f"{datetime.now(CAMPUS_TIME) - timedelta(days=1):%Y-%m-%dT%H:%M}")
    office.fill("Closes", f"{DEADLINE}T23:59")
    office.press("Save for those ticked")
    expect(office.row("高等代数")).to_contain_text(DEADLINE)


def assign_supervisor(office):
    office.tab("Supervisors and peers")
    office.follow("Assign teachings")
    office.tick("王建国")
    office.fill("Who will rate", "吴静")
    office.press("Save for those ticked")
    expect(office.row("吴静")).to_contain_text("王建国")


def pass_readiness_check(office):
    steps.take_next_step(office, "Check and open")
    finding = office.words(
        "%(group)s have been assigned teachings, but have no questionnaire.",
        group=office.words("Supervisors"),
    )
    office.follow("Go there", office.row(finding))
    steps.choose_containing(office, "Supervisors", "听课评价")
    steps.choose_containing(office, "Self-rating", "听课评价")
    office.press("Save")
    office.tab("Summary")
    office.sees_heading("Ready to open")
    expect(office.row(finding)).to_have_count(0)


def follow_invitation(user, number):
    invitation = user.reads_mail(address_of(number), "Invitation: %(campaign)s", campaign=CAMPAIGN)
    assert "高等代数" in invitation
    assert "毕业论文" not in invitation
    user.opens_link_in(invitation)
    user.finds_no_barrier()
    steps.sign_in_by_mail(user, number, address_of(number))


def rate_one_and_decline_one(student):
    follow_invitation(student, STUDENT)
    student.sees(DEADLINE)
    student.finds_no_barrier()
    student.follow("Who will see what")
    student.finds_no_barrier()
    student.page.go_back()
    student.follow("Rate", student.row("王建国"))
    student.sees(NEW_WORDING)
    steps.answer_every_question(student, "优秀")
    student.finds_no_barrier()
    steps.submit_rating(student)
    student.sees_heading("李秀英")  # straight on to the next form
    student.press("This person did not teach me")
    student.sees("You have finished. Thank you!")
    student.finds_no_barrier()


def observe(supervisor):
    follow_invitation(supervisor, "S01")
    give_named_rating(supervisor, "王建国")


def give_named_rating(rater, whom):
    rater.follow("Rate", rater.row(whom))
    for points in rater.main.get_by_role("spinbutton").all():
        points.fill("88")
    steps.submit_rating(rater)
    expect(rater.row(whom)).to_contain_text(rater.words("Done"))


def print_code(office):
    """For a teacher, since the registrar gave none of them an e-mail address."""
    office.menu("People")
    office.follow("王建国")
    office.press("Make a code")
    return office.main.locator(".slips code").inner_text()


def rate_oneself(teacher, site, code):
    teacher.open(site.url)
    teacher.follow("Enter a printed code")
    teacher.fill("Student or staff ID, or e-mail address", "T01")
    teacher.fill("Code on your slip", code)
    teacher.press("Sign in")
    type_new_password(teacher)
    teacher.press("Save the password")
    teacher.menu("My ratings")
    give_named_rating(teacher, "高等代数")


def follow_responses(office):
    steps.go_to_campaign(office, CAMPAIGN)
    office.tab("Supervisors and peers")
    expect(office.row("吴静")).to_contain_text(office.words("Done"))
    office.tab("Responses")
    expect(office.row("王建国")).to_contain_text("17%")  # one of six, with the merged section
    expect(office.figure("Did not teach me").get_by_role("link")).to_have_text("1")


def remind(office, site):
    steps.take_next_step(office, "Remind students, or close")
    office.press("Remind all who have not finished")
    for number in STUDENTS.keys() - {STUDENT}:
        office.reads_mail(address_of(number), "Reminder: %(campaign)s", campaign=CAMPAIGN)
    assert len(site.mail.to(address_of(LATECOMER))) == 2
    assert len(site.mail.to(address_of(STUDENT))) == 2  # the invitation and the sign-in link


def show_qr_code(office, site):
    steps.go_to_campaign(office, CAMPAIGN)
    office.follow("QR code for the classroom")
    assert office.named("img", "QR code for the address below").evaluate("img => img.naturalWidth")
    office.sees(f"{site.url}/rate/")
    office.go_up_to(CAMPAIGN)


def export_completion(office):
    office.tab("Who has finished")
    office.press("Export to Excel")
    titles, *rows = openpyxl.load_workbook(io.BytesIO(office.download("Download"))).active.values
    assert not english_in("\n".join(titles))
    column = titles.index(office.words("Finished everything"))
    assert {row[0]: row[column] for row in rows} == {
        number: office.words("Yes" if number == STUDENT else "No") for number in STUDENTS
    }
    steps.wait_for_job(office, CAMPAIGN)


def import_existing_ratings(office):
    office.menu("Campaigns")
    office.follow("Import existing ratings")
    office.fill("Term", "2025-2026-2")
    office.page.keyboard.press("Tab")
    office.upload("File", "纸质问卷.csv", typed_up_forms())
    office.sees("Before you can go on")
    office.choose("讲课的人", "Teacher (ID or name)")
    expect(office.figure("Ballots")).to_have_text("6")
    expect(office.field("填表人")).to_have_value("")  # the students' names are not kept
    office.press("Import")
    steps.wait_for_job(office, "Score this campaign")
    office.tab("Responses")
    expect(office.row("解析几何")).to_contain_text("王建国")
    expect(office.figure("Ballots")).to_have_text("6")


def copy_to_next_term(office):
    office.menu("Roster")
    office.follow("Add a term")
    office.fill("Name", "2026-2027-2")
    office.press("Save")
    steps.go_to_campaign(office, CAMPAIGN)
    office.follow("Copy to another term")
    office.choose("Term", "2026-2027-2")
    office.press("Create the draft")
    expect(office.figure("Supervisors")).to_contain_text("听课评价")
    office.sees_heading("Not ready to open")  # the new term has no roster yet
