"""What can be done from a page: its buttons, with their forms filled in, and its list controls."""

import re
from collections import namedtuple
from datetime import timedelta
from urllib.parse import urlencode, urljoin, urlsplit

import lxml.html
from django.urls import resolve
from django.utils import timezone

from tests.access.walking import FORM_TYPE

Action = namedtuple("Action", "route label role method path body content_type")

SEARCH = "an"  # in a good share of names and comments
#: What is typed into an empty field, by its name or else its type.
TYPED = {
    "which": "head",
    "rater": "observer",
    "person": "head",
    "email": "made-up@example.edu",
    "password": "plum-rain-in-june",
    "text": "Made up for timing",
}


def _typed(field):
    if field.get("type") == "datetime-local":
        days = 20 if "close" in field.name else 1
        return f"{timezone.now() + timedelta(days=days):%Y-%m-%dT%H:%M}"
    if field.get("type") == "number":
        return field.get("max") or field.get("min") or "1"
    return TYPED.get(field.name) or TYPED.get(field.get("type"), TYPED["text"])


def _filled(form):
    """The form's values, with whatever it requires typed, chosen or ticked."""
    values = form.form_values()
    given = {name for name, value in values if value.strip()}  # a text area starts with a newline
    for field in form.inputs:
        kind = field.get("type", field.tag)
        if not field.name or field.name in given or kind in ("hidden", "file", "submit"):
            continue
        if kind == "radio":
            values.append((field.name, field.get("value")))
            given.add(field.name)
        elif kind == "checkbox":
            if "required" in field.attrib or field.get("value", "").isdecimal():  # rows of a list
                values.append((field.name, field.get("value", "on")))
        elif "required" in field.attrib or re.fullmatch(r"reason|q\d+", field.name):
            values = [pair for pair in values if pair[0] != field.name]
            chosen = field.value_options[-1] if kind == "select" else _typed(field)
            values.append((field.name, chosen))
    return values


def _buttons(page, role, path):
    for form in page.xpath("//form[@method='post'][not(.//input[@type='file'])]"):
        for button in form.xpath(".//button[not(@type='button' or @disabled)]"):
            target = urljoin(path, button.get("formaction") or form.get("action") or "")
            pressed = [(button.get("name"), button.get("value", ""))] * bool(button.get("name"))
            label = (button.text or button.get("aria-label") or "").strip()
            route = resolve(urlsplit(target).path).url_name
            body = urlencode(_filled(form) + pressed)
            yield Action(route, label, role, "POST", target, body, FORM_TYPE)


def _ways_to_list(page, role, path):
    """Searching, filtering, sorting, and going to the last page."""
    asked = {"last page": "page=999999"} if page.xpath("//a[@rel='next']") else {}
    for link in page.xpath("//th/a[contains(@href, 'sort=')]"):
        asked[f"sort by {link.text_content().strip()}"] = urlsplit(link.get("href")).query
    for field in page.xpath("//form[not(@method='post')]//*[@name][@type='search' or option]"):
        value = field.value_options[-1] if field.tag == "select" else SEARCH
        asked[f"filter by {field.name}"] = urlencode({field.name: value})
    route = resolve(urlsplit(path).path).url_name
    for label, query in asked.items():
        address = f"{path}{'&' if '?' in path else '?'}{query}"
        yield Action(route, label, role, "GET", address, "", FORM_TYPE)


def actions_on(pages):
    """Each action, once for each page that offers it. `pages` are (role, address, reply)."""
    actions = {}
    for role, path, reply in pages:
        if reply.status_code == 200 and reply["Content-Type"].startswith("text/html"):
            page = lxml.html.fromstring(reply.content)
            for action in (*_buttons(page, role, path), *_ways_to_list(page, role, path)):
                actions.setdefault((path, action.route, action.label), action)
    return list(actions.values())
