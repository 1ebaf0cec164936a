"""The rating form in Chromium, with and without its script."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from surveys.campaigns.ballot_box import unpack_comments

PHONE = {"width": 375, "height": 700}


@pytest.fixture
def phone(browser, live_server, cast, client_of):
    cast.open()
    contexts = []

    def opened(**options):
        context = browser.new_context(viewport=PHONE, base_url=live_server.url, **options)
        contexts.append(context)
        session = client_of(cast.student).cookies["sessionid"].value
        context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page = context.new_page()
        page.goto("/rate/")
        page.get_by_role("link", name="Rate", exact=True).click()
        return page

    yield opened
    for context in contexts:
        context.close()


def answer(page, questions):
    for n in questions:
        page.locator(".question").nth(n).get_by_label("Good").check()


def submit(page):
    page.locator(".confirm summary").click()
    page.get_by_role("button", name="Confirm and submit").click()


def test_a_draft_survives_a_reload_and_cannot_be_read_from_the_browser(phone, cast):
    page = phone()
    answer(page, range(4))
    page.get_by_label("What helped?").fill("the examples")
    page.reload()
    expect(page.get_by_label("What helped?")).to_have_value("the examples")
    expect(page.locator(".rating-progress")).to_contain_text("4 / 5")
    stored = page.evaluate("Object.values(localStorage).map(JSON.parse)")
    assert len(stored) == 1
    assert b"examples" not in bytes(stored[0])

    page.locator(".confirm summary").click()
    expect(page.locator("[name=q4]").first).to_be_focused()
    answer(page, [4])
    submit(page)
    expect(page.get_by_text("You have finished")).to_be_visible()
    assert bytes(cast.box().answers) == bytes([3] * 5)
    assert unpack_comments(cast.box().comments) == [(0, "the examples")]
    page.wait_for_function("() => localStorage.length === 0")


def test_the_form_works_without_javascript(phone, cast):
    page = phone(java_script_enabled=False)
    answer(page, range(5))
    submit(page)
    expect(page.get_by_text("was counted")).to_be_visible()
    assert cast.box().ballots == 1


def test_the_students_pages_pass_axe_and_fit_a_phone(phone):
    page = phone()
    for address in (page.url, "/rate/", "/rate/privacy/"):
        page.goto(address)
        assert Axe().run(page).response["violations"] == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
