"""From a policy and an expert's weights, through an appeal, to a corrected report."""

import io
import random

import openpyxl
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.journeys import seeds, steps
from tests.processes.sites import ProductionSite

pytestmark = pytest.mark.postgres

CAMPAIGN, POLICY = "End of term", "Senate rules"
ONE_ANSWER = "Leave out ballots with the same answer throughout"
CORRECTION = "Ballots with one answer throughout now count."

PRAISE = "The worked examples helped."
HARMLESS = "Book 9787040396638 was useful."
UNKIND = "Student 3 of MA101-01 never stopped talking."
WITH_NUMBER, WITHOUT_NUMBER = "More exercises. Call 13800138000.", "More exercises. […]"

# The expert weighs the groups 4:2:1, so each of the first six ballots is worth
# (4 × 90 + 2 × 75 + 60) / 7. The last two, all 90, count only after the appeal.
BALLOTS = [
    *(seeds.ballot(3, 2, 1, text) for text in (PRAISE, HARMLESS, UNKIND, WITH_NUMBER, "", "")),
    *[seeds.ballot(3, 3, 3)] * 2,
]
FIRST_SCORE, CORRECTED_SCORE = "81.43", "83.57"


@pytest.fixture(scope="module")
def site():
    with ProductionSite() as site:
        site.call(seeds.draft_campaign)
        yield site


def test_an_appeal_against_a_policy_ends_in_a_corrected_report(site, new_user):
    office, teacher = new_user("office"), new_user("teacher")
    write_policy(office)
    invite_expert(office)
    weigh_the_groups(new_user("head"))
    adopt_weights(office)
    open_under_the_policy(office)
    site.call(seeds.vote, BALLOTS)
    steps.close_campaign(office)
    office.follow("Go to the runs")
    steps.run_models(office)
    steps.take_next_step(office, "Review the comments")
    moderate_by_keyboard(office)
    office.follow("Go on to publishing")
    office.press("Publish")
    office.sees("It is published.")

    read_first_report(teacher)
    appeal(teacher)
    uphold_appeal(office)
    count_one_answer_ballots(office)
    office.tab("Runs")
    steps.run_models(office)
    steps.publish(office, CORRECTION)
    read_corrected_report(teacher)


def write_policy(office):
    office.menu("Scoring")
    office.follow("New policy")
    office.fill("Name", POLICY)
    office.tick("Experts' weights alone (AHP)")
    office.tick(ONE_ANSWER)
    office.press("Save")
    office.sees_heading(POLICY)


def invite_expert(office):
    office.menu("Scoring")
    office.tab("Expert panels")
    steps.choose_containing(office, "Questionnaire", "Lectures")
    office.press("New expert panel")
    office.press("Open the panel")
    office.follow("Invite someone on the roster")
    office.fill("Name, staff ID or e-mail address", "Person head")
    office.press("Invite")
    office.sees("Person head is invited by e-mail.")


def weigh_the_groups(expert):
    expert.menu("Expert weighting")
    expert.click(expert.main.get_by_role("link", name="Lectures"))
    expert.click(expert.main.get_by_role("listitem").get_by_role("link"))
    prefer(expert, 1, "The teacher", by=2)
    prefer(expert, 2, "The teacher", by=4)
    prefer(expert, 3, "What I gained", by=9)
    expert.sees_heading("Some answers contradict each other")
    expect(expert.named("button", "Use the suggested value")).to_be_visible()
    prefer(expert, 3, "The classes", by=2)
    expect(expert.row("The teacher").last).to_contain_text("57.1%")
    expert.press("Save")
    expert.sees("You have finished.")


def prefer(expert, number, indicator, by):
    pair = expert.named("group", f"Pair {number}: which matters more?")
    pair.get_by_label(indicator).check()
    expert.tick(str(by), pair)


def adopt_weights(office):
    office.follow("Expert panels")
    office.click(office.main.get_by_role("link", name="Lectures"))
    office.follow("Adopt the weights")
    choose_latest_policy(office)
    office.press("Adopt the weights")
    office.sees("The experts' weights are now part of this policy.")


def choose_latest_policy(office):
    versions = office.field("Policy").get_by_role("option", name=POLICY).all_inner_texts()
    office.choose("Policy", max(versions))


def open_under_the_policy(office):
    steps.go_to_campaign(office, CAMPAIGN)
    office.tab("Policy")
    choose_latest_policy(office)
    office.press("Save")
    office.tab("Summary")
    steps.open_campaign(office)


def moderate_by_keyboard(office):
    held, keys = office.main.get_by_role("listitem"), office.page.keyboard
    expect(held).to_have_count(3)
    comments = held.locator("[data-text]").all_inner_texts()
    keys.press("j")
    expect(held.nth(1)).to_be_focused()
    keys.press("k")
    for place, comment in enumerate(comments):
        expect(held.nth(place)).to_be_focused()
        keys.press({HARMLESS: "r", UNKIND: "h", WITH_NUMBER: "e"}[comment])
        if comment == WITH_NUMBER:
            keys.press("Control+a")
            keys.insert_text(WITHOUT_NUMBER)
            keys.press("Control+Enter")
    expect(held).to_have_count(1)  # the queue moves on to the comment that was not held
    office.press("Release those with nothing found")
    office.sees("Released 1 comment.")


def read_first_report(teacher):
    steps.open_own_report(teacher, "MA101-01")
    expect(teacher.figure("Score")).to_contain_text(FIRST_SCORE)
    for released in (PRAISE, HARMLESS, WITHOUT_NUMBER):
        teacher.sees(released)
    source = teacher.page.content()
    assert UNKIND not in source
    assert "13800138000" not in source


def appeal(teacher):
    teacher.unfold("Make an appeal")
    teacher.fill("What is wrong?", "My two best ballots were left out.")
    teacher.press("Send appeal")
    teacher.sees("My two best ballots were left out.")


def uphold_appeal(office):
    office.menu("Overview")
    office.follow("1 appeal is waiting for an answer.")
    office.follow("Person teacher")
    office.sees("My two best ballots were left out.")
    office.tick("Upheld")
    office.fill("Answer to the teacher", "You are right. We will count them.")
    office.press("Send answer")
    office.sees("The teacher can now read your answer.")


def count_one_answer_ballots(office):
    office.menu("Scoring")
    office.follow(POLICY)
    office.follow("Edit the rules")
    office.field(ONE_ANSWER).uncheck()
    office.press("Save")
    steps.go_to_campaign(office, CAMPAIGN)
    office.tab("Policy")
    office.unfold("Change the policy")
    choose_latest_policy(office)
    office.fill("Reason", "The senate upheld an appeal.")
    office.press("Change the policy")
    office.sees("The campaign's policy is saved.")


def read_corrected_report(teacher):
    steps.open_own_report(teacher, "MA101-01")
    expect(teacher.figure("Score")).to_contain_text(CORRECTED_SCORE)
    teacher.sees("You are right. We will count them.")
    pages = PdfReader(io.BytesIO(teacher.download("PDF (English)"))).pages
    printed = " ".join(word for page in pages for word in page.extract_text().split())
    for text in (CORRECTED_SCORE, CORRECTION, PRAISE):
        teacher.sees(text)
        assert text in printed
    assert UNKIND not in printed
    teacher.tab("Version 1")
    expect(teacher.figure("Score")).to_contain_text(FIRST_SCORE)


def test_a_table_study_ranks_its_rows_on_the_page_and_in_its_workbook(new_user):
    office = new_user("office")
    office.menu("Scoring")
    office.tab("Table studies")
    office.follow("New study")
    office.upload("File", "activity.csv", activity_table())
    office.choose("Absences Holds", "Cost: lower is better")
    office.press("Run the models")
    office.sees("Lower is better on: Absences.")
    expect(office.main.locator("tbody tr").first).to_contain_text("Keen")
    expect(office.row("Keen")).to_contain_text("100.00")
    office.tab("Weights and models")
    office.sees_chart("Weight of each item")

    book = openpyxl.load_workbook(io.BytesIO(office.download("Download the Excel workbook")))
    titles, *rows = book["Scores"].values
    scores = {row[0]: row[titles.index("Score")] for row in rows}
    assert len(scores) == 25
    assert (scores["Keen"], scores["Absent"]) == pytest.approx((100, 0))


def activity_table():
    """Keen is best and Absent worst on every column, provided that absences count against."""
    chance = random.Random(0)
    rows = [
        f"Learner {n},{chance.randint(11, 89)},{chance.randint(41, 99)},{chance.randint(1, 11)}"
        for n in range(23)
    ]
    lines = ["Name,Videos,Quiz,Absences", "Absent,10,40,12", *rows, "Keen,90,100,0"]
    return "\n".join(lines).encode()
