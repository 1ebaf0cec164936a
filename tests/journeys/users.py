"""A person at a browser, who finds everything by its visible name."""

import re
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from django.utils import translation
from playwright.sync_api import Error, expect

from tests.processes.programs import PATIENCE, wait_until

TIMEOUT = PATIENCE * 1000
PHONE = {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

#: Everything that a page shows or reads aloud, except what it marks as English on purpose.
WORDING = """() => {
  const texts = [document.title];
  for (const element of document.querySelectorAll("body *")) {
    if (element.matches("script, style, noscript")) continue;
    for (const name of ["aria-label", "placeholder", "title", "alt"])
      texts.push(element.getAttribute(name) ?? "");
    if (element.closest("[lang=en], [name$=time_zone], [name$=language]")) continue;
    for (const node of element.childNodes) if (node.nodeType === 3) texts.push(node.data);
  }
  return texts.join("\\n");
}"""
ADDRESS = re.compile(r"https?://[!-~]+|[\w.-]+@[\w.-]+|Asia/Shanghai", re.ASCII)
NAMES = re.compile(r"Excel|xlsx?|ods|Ctrl|Mac|Google( Forms)?|Qualtrics|Yang|Levenberg–Marquardt")


def english_in(text):
    """The lines with an English word. Capitals alone (CSV, BP, course codes) make no word."""
    lines = ADDRESS.sub("", text).splitlines()
    return {line.strip() for line in lines if re.search("[A-Za-z][a-z]", NAMES.sub("", line))}


class User:
    """Names are given in English and looked up in the catalogue of the user's language.

    `faults` gathers console errors, server errors and, in Chinese, English wording.
    """

    def __init__(self, browser, site, language="en", device=DESKTOP):
        self.site, self.language, self.faults = site, language, set()
        self._refused = set()
        self.context = browser.new_context(
            locale={"en": "en-GB", "zh-hans": "zh-CN"}[language],
            timezone_id="Asia/Shanghai",
            **device,
        )
        self.context.set_default_timeout(TIMEOUT)
        self.page = self.context.new_page()
        self.page.on("console", self._note_message)
        self.page.on("pageerror", lambda error: self._note(f"Script error: {error}"))
        self.page.on("response", self._note_response)
        self.main = self.page.get_by_role("main")

    def _note(self, fault):
        self.faults.add(f"{self.page.url}: {fault}")

    def _note_message(self, message):
        if message.type == "error" and message.location["url"] not in self._refused:
            self._note(f"Console error: {message.text}")

    def _note_response(self, response):
        if response.status >= 500:
            self._note(f"Status {response.status} from {response.url}")

    def _note_english(self, text):
        if self.language != "en":
            for line in english_in(text):
                self._note(f"English: {line}")

    def _look(self):
        self.page.wait_for_load_state()
        try:
            self._note_english(self.page.evaluate(WORDING))
        except Error as error:  # a job's page moves on by itself, at any moment
            if "context was destroyed" not in error.message:
                raise

    def words(self, text, **values):
        """A message with a context is given as "context|message"."""
        context, _, text = text.rpartition("|")
        with translation.override(self.language):
            said = translation.pgettext(context, text) if context else translation.gettext(text)
        return said % values if values else said

    def named(self, role, name, within=None):
        return (within or self.main).get_by_role(role, name=self.words(name), exact=True)

    def field(self, label, within=None):
        # The text of a label that wraps a list includes its options, so lists go by role.
        return (
            (within or self.main)
            .get_by_label(self.words(label), exact=True)
            .or_(self.named("combobox", label, within))
        )

    def row(self, text):
        """The row of a table or list that has this text."""
        return self.main.locator("tbody tr, li").filter(has_text=text)

    def figure(self, title):
        """The value under this title in a list of figures."""
        title = re.compile(f"^{re.escape(self.words(title))}$")
        return self.main.locator("dt", has_text=title).first.locator("+ dd")

    def open(self, address):
        """Only for where a visit starts: the site's front door, or a link in a mail."""
        self.page.goto(address)
        self._look()

    def click(self, target):
        target.click()
        # Or the next step would wait on an error page until its time ran out.
        assert not any("Status 5" in fault for fault in self.faults), self.site.logs[-4000:]
        self._look()

    def menu(self, name):
        self.click(self.named("link", name, self.named("navigation", "Main menu", self.page)))

    def tab(self, name):
        self.follow(name, self.main.locator(".tabs"))

    def go_up_to(self, name):
        self.click(self.main.locator(".crumbs").get_by_text(self.words(name), exact=True))

    def follow(self, name, within=None):
        self.click(self.named("link", name, within).first)

    def press(self, name, within=None):
        self.click(self.named("button", name, within))

    def unfold(self, name):
        self.main.locator("summary").get_by_text(self.words(name), exact=True).click()

    def fill(self, label, text):
        self.field(label).fill(text)

    def tick(self, label, within=None):
        self.field(label, within).check()

    def choose(self, label, option, within=None):
        self.field(label, within).select_option(label=self.words(option))

    def upload(self, label, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.field(label).set_input_files(file)

    def download(self, name):
        with self.page.expect_download() as started:
            self.named("link", name).click()
        return Path(started.value.path()).read_bytes()

    def sees(self, text, **values):
        """Wait for this text, which may be on a page that a job leads to."""
        self._wait_for(self.main.get_by_text(self.words(text, **values)))

    def sees_heading(self, text):
        self._wait_for(self.main.get_by_role("heading", name=self.words(text)))

    def _wait_for(self, target):
        expect(target.filter(visible=True).first).to_be_visible()
        self._look()

    def sees_chart(self, title, **values):
        """Wait for the drawing itself: its placeholder has no text."""
        chart = self.main.get_by_role("figure", name=self.words(title, **values), exact=True)
        expect(chart.locator("svg text").first).to_be_attached()

    def is_refused(self, address):
        self._refused.add(address)
        return self.page.goto(address).status == 404

    def finds_no_barrier(self):
        """axe finds nothing, and nothing sticks out of the screen."""
        assert Axe().run(self.page).response["violations"] == []
        width = self.page.evaluate("document.documentElement.scrollWidth")
        assert width == self.page.viewport_size["width"]

    def reads_mail(self, address, subject, **values):
        """Wait for a mail with this subject, and return its text."""
        subject = self.words(subject, **values)
        found = wait_until(
            lambda: [mail for mail in self.site.mail.to(address) if mail["Subject"] == subject],
            f"“{subject}” to reach {address}",
        )
        text = found[-1].get_content()
        self._note_english(f"{subject}\n{text}")
        return text

    def opens_link_in(self, text):
        self.open(re.search(re.escape(self.site.url) + r"\S*", text)[0])
