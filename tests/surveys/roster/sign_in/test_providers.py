"""Single sign-on against real providers on loopback."""

import html
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.contrib.auth import get_user
from django.test import Client

from surveys.roster.models import Person
from tests.cast import make_person


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(port, *arguments):
    environment = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    process = subprocess.Popen([sys.executable, *map(str, arguments)], env=environment)
    try:
        deadline = time.monotonic() + 60
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, "no provider started"
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def cas_server(tmp_path_factory):
    port, script = free_port(), Path(__file__).with_name("cas_provider.py")
    with serving(port, script, port, tmp_path_factory.mktemp("cas")) as address:
        yield address + "/cas"


@pytest.fixture(scope="module")
def oidc_server():
    port = free_port()
    with serving(port, "-m", "oidc_provider_mock", "-p", port, "-n", "true") as address:
        yield address


@pytest.fixture
def student(db):
    return make_person("S2026001", is_student=True)


@pytest.fixture
def cas(settings, cas_server):
    settings.CAS_URL = cas_server
    with requests.Session() as at_provider:
        yield at_provider


@pytest.fixture
def oidc(settings, oidc_server):
    settings.OIDC_ISSUER = oidc_server
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "pingjiao", "only-for-tests"
    return oidc_server


def through_cas(client, at_provider, query=""):
    """Sign in at the provider, and give the address that it sends the browser back to."""
    page = at_provider.get(client.get(f"/sign-in/cas/{query}").url)
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    form = {name: html.unescape(value) for name, value in hidden}
    form |= {"username": "s2026001", "password": "test"}
    return at_provider.post(page.url, form, allow_redirects=False).headers["Location"]


def through_oidc(client, subject, query="", **form):
    address = client.get(f"/sign-in/oidc/{query}").url
    answer = requests.post(address, {"sub": subject, **form}, allow_redirects=False)
    return answer.headers["Location"]


def refusal(client, address):
    """The sign-in page that a failure leads back to."""
    page = client.get(address, follow=True)
    assert page.request["PATH_INFO"] == "/sign-in/" and get_user(client).is_anonymous
    return page.text


@pytest.mark.parametrize("version", ["2", "3"])
def test_cas_signs_in_and_out(client, student, cas, settings, version):
    settings.CAS_VERSION = version
    assert "/sign-in/cas/?next=%2Frate%2F" in client.get("/sign-in/?next=/rate/").text
    assert client.get(through_cas(client, cas, "?next=/rate/")).url == "/rate/"
    assert get_user(client) == student
    left = cas.get(client.post("/sign-out/").url, allow_redirects=False)
    assert left.headers["Location"] == settings.SITE_URL + "/sign-in/"
    again = cas.get(client.get("/sign-in/cas/").url, allow_redirects=False)
    assert 'type="password"' in again.text


def test_cas_can_match_on_an_attribute(client, student, cas, settings):
    settings.CAS_ATTRIBUTE, teacher = "staffNumber", make_person("T7")
    client.get(through_cas(client, cas))
    assert get_user(client) == teacher


def test_cas_creates_nobody_and_refuses_the_deactivated(client, db, cas):
    assert "does not match" in refusal(client, through_cas(client, cas))
    assert not Person.objects.exists()
    make_person("S2026001", is_active=False)
    cas.cookies.clear()
    assert "does not match" in refusal(client, through_cas(client, cas))


def test_a_cas_ticket_must_be_real_and_this_browsers(client, student, cas):
    back, other = through_cas(client, cas), Client()
    other.get("/sign-in/cas/")
    assert "did not confirm" in refusal(other, back)
    assert "did not confirm" in refusal(client, back + "x")


def test_a_second_try_still_leads_to_the_page_that_was_asked_for(client, db, cas, oidc):
    page = refusal(client, through_cas(client, cas, "?next=/rate/"))
    assert '"/sign-in/oidc/?next=%2Frate%2F">Sign in with your university account (OIDC)' in page


def test_oidc_signs_in_and_out(client, student, oidc):
    assert "code_challenge_method=S256" in client.get("/sign-in/oidc/").url
    assert client.get(through_oidc(client, "s2026001", "?next=/rate/")).url == "/rate/"
    assert get_user(client) == student
    address = client.post("/sign-out/").url
    assert address.startswith(f"{oidc}/oauth2/end_session?")
    assert requests.get(address).status_code == 200


@pytest.mark.parametrize(
    ("claim", "claims", "admitted"),
    [
        ("sub", {"email": "s2026001@example.edu", "email_verified": True}, False),
        ("student_id", {"student_id": "S2026001"}, True),
        ("student_id", {"student_id": ["S2026001"]}, True),
        ("student_id", {"student_id": "Ｓ2026001"}, False),
        ("student_id", {"student_id": "ſ2026001"}, False),
        ("student_id", {"student_id": "s2026001@example.edu"}, False),
        ("student_id", {}, False),
        ("email", {"email": "S2026001@example.edu", "email_verified": True}, True),
        ("email", {"email": "s2026001@example.edu", "email_verified": False}, False),
        ("email", {"email": "s2026001@example.edu"}, False),
        ("email", {"email": "", "email_verified": True}, False),
    ],
)
def test_oidc_matches_only_on_the_chosen_claim(
    client, student, oidc, settings, claim, claims, admitted
):
    settings.OIDC_CLAIM = claim
    Person.objects.create(number="no-address", name="No address")
    requests.put(f"{oidc}/users/opaque", json=claims).raise_for_status()
    assert client.get(through_oidc(client, "opaque")).url == ("/" if admitted else "/sign-in/")
    assert (get_user(client) == student) is admitted
    assert Person.objects.count() == 2


def test_oidc_refuses_the_deactivated_a_denial_and_another_browsers_code(client, student, oidc):
    assert "did not confirm" in refusal(Client(), through_oidc(client, "S2026001"))
    assert "did not confirm" in refusal(client, through_oidc(client, "S2026001", action="deny"))
    Person.objects.update(is_active=False)
    assert "does not match" in refusal(client, through_oidc(client, "S2026001"))


def test_a_provider_that_is_down_gives_a_clear_page(client, db, settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.CAS_URL = settings.OIDC_ISSUER = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "did not confirm" in refusal(client, "/sign-in/oidc/")
        service = parse_qs(urlsplit(client.get("/sign-in/cas/").url).query)["service"][0]
        assert "did not confirm" in refusal(client, f"{service}&ticket=ST-1")


def test_unconfigured_providers_have_no_pages(client, db):
    paths = [f"/sign-in/{name}/{end}" for name in ("cas", "oidc") for end in ("", "return/")]
    assert [client.get(path).status_code for path in paths] == [404] * 4
    assert "university account" not in client.get("/sign-in/").text


def test_the_site_loads_without_the_sso_extra():
    script = (
        "import sys; sys.modules.update(cas=None, authlib=None, requests=None);"
        "import django; django.setup(); import surveys.roster.sign_in.urls as u; print(u.__name__)"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "tests.settings"}
    root = Path(__file__).parents[4]
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=root)
    assert printed.strip() == b"surveys.roster.sign_in.urls"
