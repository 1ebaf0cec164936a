from playwright.sync_api import expect

from evaluation.scoring.experts.panels import invite_outsider, open_panel
from evaluation.scoring.models import Comparison
from models_engine.scales import FIVE_GRADE
from tests.cast import Cast
from tests.evaluation.scoring.terms import ask, flat_layout


def test_an_outside_expert_on_a_phone_sees_cr_as_they_go(browser, live_server, settings):
    settings.SITE_URL, cast = live_server.url, Cast()
    ask(cast, flat_layout(FIVE_GRADE, 3))
    link = invite_outsider(open_panel(cast.questionnaire, [""], None), "Guest", "", None)
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto(link)
    page.get_by_role("link", name="Teaching as a whole").click()
    page.wait_for_load_state()
    for number, (side, by) in enumerate([("first", 2), ("second", 4), ("first", 2)], 1):
        page.check(f"[name=side-{number}][value={side}]")
        page.check(f"[name=by-{number}][value='{by}']")
        expect(page.locator("#progress")).to_contain_text(f"{number} / 3")
    expect(page.locator("#progress")).to_contain_text("Inconsistent · CR 0.881")
    page.get_by_role("button", name="Use the suggested value").click()
    expect(page.locator("#progress")).to_contain_text("Consistent · CR 0.000")
    expect(page.locator("[name=by-1][value='8']")).to_be_checked()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("You have finished")).to_be_visible()
    page.close()
    assert Comparison.objects.get().ratios == [1 / 8, 1 / 4, 2]
