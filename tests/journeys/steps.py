"""Steps that several journeys take."""

from playwright.sync_api import expect


def sign_in_by_mail(user, number, address):
    """From the sign-in page."""
    user.follow("E-mail me a link")
    user.fill("Student or staff ID, or e-mail address", number)
    user.press("Send the link")
    user.sees_heading("Check your e-mail")
    user.opens_link_in(user.reads_mail(address, "Your link to sign in to teaching evaluation"))
    user.press("Sign in")


def choose_containing(user, label, words):
    user.choose(label, user.field(label).get_by_role("option", name=words).inner_text())


def answer_every_question(user, option):
    for choice in user.field(option).all():
        choice.check()


def submit_rating(user):
    user.unfold("Submit")
    user.press("Confirm and submit")


def wait_for_job(user, heading, link="Continue"):
    """A job leads on by itself, unless it has a message or ends before its page is shown."""
    onward = user.named("link", link)
    expect(user.named("heading", heading).or_(onward).first).to_be_visible()
    if onward.is_visible():
        user.sees(link)
        user.click(onward)
    user.sees_heading(heading)


def go_to_campaign(office, name):
    office.menu("Campaigns")
    office.follow(name)


def take_next_step(office, name):
    """Do what the office's home page suggests."""
    office.menu("Overview")
    office.follow(name, office.main.locator("section.current"))


def open_campaign(office):
    """From the campaign's summary."""
    office.follow("Open now")
    office.press("Open the campaign")
    wait_for_job(office, "Taking ballots")


def close_campaign(office):
    """From the campaign's summary."""
    office.follow("Close now")
    office.press("Close the campaign")
    expect(office.named("link", "Go to the runs")).to_be_visible()


def run_models(office):
    """From the campaign's runs to the new run's dashboard."""
    office.press("Run the models")
    wait_for_job(office, "Teachings that deserve a classroom visit", link="See the results")
    office.sees("Not published")


def publish(office, reason=""):
    """From a run's dashboard."""
    office.follow("Publish")
    if reason:
        office.fill("Reason for the correction", reason)
    office.press("Publish")
    office.sees("It is published.")


def open_own_report(teacher, section):
    teacher.menu("My reports")
    teacher.click(teacher.main.get_by_role("link", name=section))
