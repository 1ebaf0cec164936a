"""Forms that rely on a script: three that htmx sends again at each step, and typed ratings."""

from dataclasses import replace

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from evaluation.scoring.models.studies import TableStudy
from models_engine.scales import SCALES
from surveys.campaigns.models import BallotBox
from surveys.indicators.models import Questionnaire
from tests.cast import LAYOUT, Cast, work_off


@pytest.fixture
def office(browser, live_server, client_of):
    cast, context = Cast(), browser.new_context(base_url=live_server.url, locale="en-GB")

    def sign_in():
        name = settings.SESSION_COOKIE_NAME
        value = client_of(cast.office).cookies[name].value
        context.add_cookies([{"name": name, "value": value, "url": live_server.url}])

    sign_in()
    yield context.new_page(), cast, sign_in
    context.close()


def csv(text):
    return {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}


def test_editing_by_keyboard_outlasts_the_sign_in(office):
    page, cast, sign_in = office
    page.goto(f"/questionnaires/{cast.questionnaire.pk}/edit/")
    page.fill("#line1-en", "Typed")
    page.focus("#line1-down")
    for focused in ("#line2-down", "#line3-down"):
        page.keyboard.press("Enter")
        expect(page.locator(focused)).to_be_focused()

    Session.objects.all().delete()
    page.press("#line3-en", "Enter")
    expect(page.locator("#trouble")).to_be_visible()
    sign_in()
    page.evaluate("document.cookie = `csrftoken=${'a'.repeat(32)}; path=/`")
    page.press("#line3-en", "Enter")
    expect(page.get_by_text("The questionnaire was saved.")).to_be_visible()
    moved = Questionnaire.objects.get().layout.indicators[1].children[0]
    assert (moved.code, moved.wording.en) == ("A1", "Typed")


def test_a_file_chosen_once_serves_every_step(office):
    page, _cast, _sign_in = office
    page.goto("/campaigns/import/")
    page.fill("#id_term", "Autumn")
    page.set_input_files("#file", csv("teacher,section,Q1,Q2\nAda,A,1,5\nAda,A,1,2"))
    slow = []
    page.locator("#one_is").wait_for()
    page.route("**/import/", lambda route: slow.append(route), times=1)
    page.select_option("#one_is", "best")
    page.select_option("#column3", "overall")  # while the reply to the first change is awaited
    while not slow:
        page.wait_for_timeout(10)
    slow[0].continue_()
    expect(page.locator("#answer1")).to_have_text("1")
    expect(page.locator("#column3")).to_have_value("overall")
    page.click("#import")
    page.wait_for_url("**/jobs/*/")
    work_off()
    assert list(bytes(BallotBox.objects.get().answers)) == [4, 0, 4, 3]

    page.goto("/scoring/studies/new/")
    page.set_input_files("#file", csv("Course,Hours,Errors\nLaw,10,3\nArt,20,1\nMaths,15,9"))
    page.select_option("#role2", "cost")
    page.click("#run")
    page.wait_for_url("**/jobs/*/")
    work_off()
    assert TableStudy.objects.get().rows.get(rank=1).name == "Art"


def test_a_typed_rating_needs_a_number_or_not_applicable_before_it_can_be_confirmed(office):
    page, cast, _sign_in = office
    Questionnaire.objects.update(definition=replace(LAYOUT, scale=SCALES["percent"]).to_data())
    cast.teaching.section.enrolments.create(student=cast.office)
    cast.open()
    page.goto(f"/rate/{cast.office.invitations.get().pk}/")
    for question in (0, 1, 3, 4):
        page.fill(f"[name=q{question}]", "80")
    page.click(".confirm summary")
    expect(page.locator("[name=q2]")).to_be_focused()
    page.check("[name=na2]")
    page.set_viewport_size({"width": 375, "height": 600})
    page.locator(".confirm summary").evaluate("button => button.scrollIntoView(false)")
    page.click(".confirm summary")
    expect(page.locator(".confirm button")).to_be_in_viewport(ratio=0.9)
    page.click(".confirm button")
    expect(page.get_by_text("was counted")).to_be_visible()
    assert list(bytes(cast.box().answers)) == [80, 80, 255, 80, 80]
