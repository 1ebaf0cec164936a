"""What must hold on every route, page and API alike. `declared.py` says who may use each."""

import io
import json
import re
from functools import cache

import lxml.html
import pypdf
import pytest
import time_machine
from django.db import transaction
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from evaluation.reports.charts import drawing
from evaluation.site.api import callers
from surveys.base.campus import describe_campus
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.models import Invitation
from tests.access.controls import actions_on
from tests.access.declared import ACCESS, FORMS, OBJECTS
from tests.access.walking import Site, every_route
from tests.cast import Cast

NONSENSE = ("9" * 18, "9" * 5000, "-²\0'%\n")
INLINE = (
    "//style | //script[not(@src)] | //*[@style] | //*[@*[starts-with(name(), 'on')]]"
    " | //*[@*[starts-with(name(), 'hx-on')]] | //*[starts-with(@href, 'javascript:')]"
    " | //script[contains(@src, '//')] | //link[contains(@href, '//')]"
)


@cache
def draw_once(spec, draw=drawing.draw):
    return draw(json.loads(spec))


@pytest.fixture(scope="module")
def built_site(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield Site(Cast())
        transaction.set_rollback(True)


@pytest.fixture
def site(built_site, db, monkeypatch):
    monkeypatch.setattr(callers, "REQUESTS_A_MINUTE", 10**6)
    # Each visit is undone, and with it the site's own store of charts.
    monkeypatch.setattr(drawing, "draw", lambda spec: draw_once(json.dumps(spec)))
    return built_site


def test_every_route_has_its_access_declared_once():
    routes = sorted(str(route.name) for route in every_route())
    assert sorted(" ".join(ACCESS.values()).split()) == routes
    assert set(" ".join(OBJECTS).split()) <= set(routes)


def is_turned_away(reply, who):
    if who != "anonymous" or reply.status_code == 404:
        return reply.status_code == 404
    to_sign_in = reply.get("Location", "").startswith(reverse("sign-in") + "?next=")
    return reply.status_code == 401 or to_sign_in


def page_faults(reply):
    if "default-src 'self'" not in reply.get("Content-Security-Policy", ""):
        yield "has no CSP"
    if reply.get("Cache-Control") != "no-store":
        yield "may be cached"
    if reply.body and reply["Content-Type"].startswith("text/html"):
        for element in lxml.html.fromstring(reply.body).xpath(INLINE)[:1]:
            yield f"has what the CSP forbids: {lxml.html.tostring(element)[:120]}"


def faults_of(site, route, who, method):
    """None if the route does not take this method."""
    address = site.address(route)
    reply = site.visit(who, method, address, FORMS.get(route.name, ""))
    if reply.status_code == 405:
        return None
    if reply.status_code >= 500:
        return [f"fails with {reply.exc_info and reply.exc_info[1]!r}"]
    if who not in route.allowed:
        refused = is_turned_away(reply, who) and not reply.writes
        return [] if refused else [f"is let in: {reply.status_code} {reply.writes}"]
    faults = [f"is turned away: {reply.status_code}"] * is_turned_away(reply, who)
    faults += page_faults(reply)
    if method == "GET":
        kept = ("base_auditevent", "reports_chart")
        faults += [f"writes: {sql}" for sql in reply.writes if not any(k in sql for k in kept)]
        if b"hx-get" in reply.body and who == route.allowed[0]:  # charts come in a second request
            charts = site.visit(who, method, address, **{"HX-Request": "true"})
            faults += [*page_faults(charts), *["fails for htmx"] * (charts.status_code >= 500)]
    return faults


@pytest.mark.sqlite  # the rules are the same on both, so the two long walks take one each
def test_every_route_admits_only_whom_it_declares_and_keeps_the_csp(site):
    faults = []
    for route in site.routes:
        for who in site.sessions:
            role = who.removeprefix("other_")
            if who != role and not (route.objects and role in route.allowed):
                continue  # a twin tells something only where the role may use its own objects
            found = {method: faults_of(site, route, who, method) for method in route.methods}
            assert set(map(type, found.values())) != {type(None)}, f"{route.name} takes no method"
            for method, some in found.items():
                faults += [f"{method} {route.name} as {who} {fault}" for fault in some or ()]
    assert not faults, "\n".join(faults)


@pytest.fixture
def keys_read(monkeypatch):
    """The names that views look for in a query string."""
    names = set()
    for method in ("__getitem__", "__contains__", "getlist"):

        def spy(self, key, *default, read=getattr(QueryDict, method)):  # noqa: B008
            names.add(key)
            return read(self, key, *default)

        monkeypatch.setattr(QueryDict, method, spy)
    return names


def nonsense_replies(site, route, keys_read):
    who = (route.allowed or ["office"])[0]
    for name, key in route.objects.items():
        for method in route.methods if isinstance(site.objects[key], int) else ():
            yield site.visit(who, method, site.address(route, **{name: 10**30}))
    keys_read.clear()
    site.visit(who, "GET", site.address(route))
    keys = sorted(keys_read)
    for value in NONSENSE if keys else ():
        yield (reply := site.visit(who, "GET", site.address(route, dict.fromkeys(keys, value))))
        if reply.status_code != 200:  # one key may have ended it before the others were read
            yield from (site.visit(who, "GET", site.address(route, {key: value})) for key in keys)


def test_nonsense_in_an_address_gives_no_server_error(site, keys_read):
    faults = [
        f"{route.name} {reply.wsgi_request.get_full_path()[:90]}: {reply.exc_info[1]!r}"[:200]
        for route in site.routes
        for reply in nonsense_replies(site, route, keys_read)
        if reply.status_code >= 500
    ]
    assert not faults, "\n".join(faults)


def pages_of(site):
    """Each page as each role, and a campaign's pages for a campaign in each state."""
    for route in site.routes:
        variants = [{}]
        if route.parameters == ["campaign_id"]:
            states = ("campaign_id", "open_campaign", "draft")
            variants = [{"campaign_id": site.objects[state]} for state in states]
        for who in () if route.name.startswith("api-") else route.allowed[:1]:
            for address in (site.address(route, **variant) for variant in variants):
                yield who, address, site.visit(who, "GET", address)


@pytest.mark.postgres
def test_no_button_or_list_control_gives_a_server_error(site):
    describe_campus("Made-up University", "UTC", "en")
    actions = actions_on(pages_of(site))
    replies = {a: site.visit(a.role, a.method, a.path, a.body) for a in actions}
    faults = [
        f"{action.label} at {action.path}: {reply.status_code} {reply.exc_info}"
        for action, reply in replies.items()
        if reply.status_code >= 404
    ]
    assert not faults, "\n".join(faults)
    assert sum(bool(reply.writes) for reply in replies.values()) > 50  # the forms were accepted


def content_of(reply):
    if reply.body.startswith(b"%PDF"):
        return [page.extract_text() for page in pypdf.PdfReader(io.BytesIO(reply.body)).pages]
    return re.sub(rb'(csrfmiddlewaretoken" value|csrf)="\w+"', b"", reply.body)


def all_that_staff_see(site):
    seen = {}
    for route in site.routes:
        about_it = {"campaign_id": site.objects["open_campaign"]}
        address = site.address(route, **about_it if "campaign_id" in route.parameters else {})
        for who in {"teacher", "head", "office"} & set(route.allowed):
            if "GET" in route.methods:
                reply = site.visit(who, "GET", address)
                assert reply.status_code < 500, address
                seen[route.name, who] = reply.status_code, content_of(reply)
    return seen


@pytest.mark.postgres
def test_a2_a_ballot_changes_only_counts(site):
    """Whoever sends the next ballot, and whatever it says, staff see the very same."""
    *earlier, one, another = Invitation.objects.filter(box=site.objects["box_id"]).order_by("pk")
    for invitation in earlier:
        cast_ballot(invitation.pk, invitation.student_id, Ballot(bytes([3] * 5), ("Fine",)))
    views = []
    with time_machine.travel(timezone.now(), tick=False):
        for invitation, ballot in (
            (one, Ballot(bytes([4] * 5))),
            (another, Ballot(bytes([0, 1, 255, 0, 0]), ("Too fast", "Slow down"))),
        ):
            with transaction.atomic():
                cast_ballot(invitation.pk, invitation.student_id, ballot)
                views.append(all_that_staff_see(site))
                transaction.set_rollback(True)
    first, second = views
    assert [place for place in first if first[place] != second[place]] == []
    assert b'"ballots":5' in first["api-rates", "head"][1]  # the threshold, just reached
