"""From ballots to a teacher's report, on PostgreSQL, Redis and a Celery worker."""

import json

import pytest
from playwright.sync_api import expect

from tests.journeys import seeds, steps
from tests.journeys.users import PHONE
from tests.processes.sites import ProductionSite

pytestmark = pytest.mark.postgres


@pytest.fixture(scope="module")
def site():
    with ProductionSite() as site:
        site.call(seeds.open_and_vote, [seeds.ballot(2, 2, 2)] * 4)
        yield site


def test_a_ballot_from_a_phone_reaches_its_teachers_report_and_nobody_elses(site, new_user):
    rate_from_a_phone(new_user(device=PHONE), site)

    office = new_user("office")
    steps.go_to_campaign(office, "End of term")
    steps.close_campaign(office)
    watch_the_run(office, site)
    read_all_four_models(office)
    teacher = new_user("teacher")
    teacher.sees("You have no reports yet.")
    colleagues_report = find_report(office, "Person colleague", "Course MA101")
    steps.publish(office)

    steps.open_own_report(teacher, "MA101-01")
    # Four ballots of 75 and the phone's 90, without which the class would be under the threshold.
    expect(teacher.figure("Score")).to_contain_text("78.00")
    expect(teacher.figure("Score")).to_contain_text("95% interval")
    expect(teacher.figure("Grade")).to_contain_text("Good")
    teacher.sees_heading("Answers to each question")
    teacher.sees("comparable teaching (Mathematics")
    expect(teacher.main).not_to_contain_text("Person colleague")
    assert teacher.is_refused(colleagues_report)


def rate_from_a_phone(student, site):
    student.open(site.url)
    steps.sign_in_by_mail(student, "late-0", "late-0@example.edu")
    student.follow("Rate")
    student.sees_heading("Person teacher")
    steps.answer_every_question(student, "Excellent")
    steps.submit_rating(student)
    student.sees("You have finished. Thank you!")


def watch_the_run(office, site):
    office.follow("Go to the runs")
    site.worker.freeze()  # or the run might end before its progress is shown
    try:
        office.press("Run the models")
        expect(office.named("progressbar", "Progress")).to_be_visible()
        office.sees("Waiting for a worker.")
    finally:
        site.worker.thaw()
    office.sees_heading("Teachings that deserve a classroom visit")
    expect(office.main.locator("figure svg text").first).to_be_attached()


def read_all_four_models(office):
    office.tab("Models")
    office.sees_chart("Weight of each item")
    for model in ("Relative-error BP", "EDA-BP"):
        office.sees_chart("%(model)s: predicted against actual", model=model)
        expect(office.named("rowheader", model).first).to_be_visible()
    office.sees_chart("EDA convergence")
    office.sees_chart("The map")
    expect(office.main).not_to_contain_text("was skipped")


def find_report(office, teacher, course):
    office.tab("Teachings")
    link = office.named("link", course, office.row(teacher))
    return link.evaluate("link => link.href")


def test_real_ratings_get_the_same_scores_in_the_browser_as_from_analyze(
    shared_data, site, new_user
):
    file, answers = shared_data / "turkiye.csv", ("--items", "Q*", "--scale", "five-grade")
    site.run("import-ratings", file, "--teacher", "instr", "--section", "class", *answers)
    analysis = site.run("analyze", file, "--group", "instr,class", "--json", *answers)
    expected = {
        tuple(subject["key"]): (f"{subject['shown']:.2f}", f"{subject['n']:,}")
        for subject in json.loads(analysis.stdout)["subjects"]
    }
    assert len(expected) == 14

    office = new_user("office")
    steps.go_to_campaign(office, "turkiye")
    office.follow("Go to the runs")
    steps.run_models(office)
    steps.publish(office)
    office.menu("Results")
    office.follow("turkiye")
    office.sees("Published, version 1")
    assert scores_and_ballots(office) == expected

    first = office.main.locator("tbody tr").first
    office.click(first.get_by_role("link").last)
    expect(office.figure("Score")).to_contain_text(max(expected.values())[0])


def scores_and_ballots(office):
    """By teacher and section, which the list of teachings names "instr 1" and "class 2"."""
    office.tab("Teachings")
    titles, *rows = office.main.get_by_role("row").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.innerText))"
    )
    rows = [dict(zip(titles, row, strict=True)) for row in rows]
    return {
        (row["Teacher"].split()[1], row["Course"].split()[1]): (row["Score"], row["Ballots"])
        for row in rows
    }


def test_a_breach_of_the_content_security_policy_would_fail_a_journey(new_user):
    office = new_user("office")
    with office.page.expect_console_message():
        office.page.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content Security Policy" in office.faults.pop()
