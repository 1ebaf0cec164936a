from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from surveys.base.errors import Refused
from surveys.roster.models import Person, RateCounter
from surveys.roster.sign_in.clearing import clear_expired
from surveys.roster.sign_in.names import people_known_as
from surveys.roster.sign_in.passwords import choose_password, verify_password
from tests.cast import make_person

PASSWORD = "plum tree in snow"
NEW = {"password": "river under ice", "repeat": "river under ice"}


@pytest.fixture
def student(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
    person = make_person("S2026001", is_student=True)
    choose_password(person, PASSWORD)
    return person


def sign_in(client, name, password=PASSWORD, query=""):
    return client.post(f"/sign-in/{query}", {"username": name, "password": password})


def refusal(name, password):
    with pytest.raises(Refused) as caught:
        verify_password(name, password)
    return str(caught.value)


@pytest.mark.parametrize(
    "name",
    ["S2026001", " s2026001　", "ｓ２０２６００１", "S2026 001\u200b", "S2026001@Example.EDU "],
)
def test_an_id_or_address_works_however_it_is_typed(client, student, name):
    assert sign_in(client, name).url == "/"
    assert get_user(client) == student


@given(st.text(max_size=30))
def test_any_text_can_be_looked_up(db, text):
    assert people_known_as(text) == []


def test_passwords_are_argon2id_at_19_mib(db):
    choose_password(make_person("S1"), PASSWORD)
    assert Person.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


@pytest.mark.parametrize("weak", ["short", "84629473619", "password123", "S2026001ab"])
def test_weak_passwords_are_refused(student, weak):
    with pytest.raises(Refused):
        choose_password(student, weak)
    assert Person.objects.get().check_password(PASSWORD)


def test_two_records_with_one_address_are_told_apart_by_password(student):
    tutor = Person.objects.create(number="T7", name="Tutor", email=student.email)
    choose_password(tutor, NEW["password"])
    assert verify_password(student.email, NEW["password"]) == tutor
    assert verify_password(student.email, PASSWORD) == student


def test_a_deactivated_person_is_refused_like_a_stranger(student):
    Person.objects.update(is_active=False)
    assert refusal("S2026001", PASSWORD) == refusal("nobody", PASSWORD)


def test_guesses_are_limited_alike_for_real_and_unknown_names(student):
    spellings = ["{}", " {} ", "{}\u200b"] * 3 + ["{}"] * 2
    real, unknown = (
        [refusal(form.format(name), "wrong") for form in spellings] for name in ("S2026001", "S9")
    )
    assert real == unknown
    assert ["Too many" in message for message in real] == [False] * 10 + [True]
    assert "Too many" in refusal("s2026001", PASSWORD)
    assert verify_password(student.email, PASSWORD) == student
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert verify_password("S2026001", PASSWORD) == student


def test_nothing_outlasts_the_session(client, student):
    sign_in(client, "S2026001", "wrong")
    sign_in(client, "S2026001")
    assert not RateCounter.objects.exists()
    sign_in(Client(), "nobody")
    clear_expired()
    assert (Session.objects.count(), RateCounter.objects.count()) == (1, 1)
    with time_machine.travel(timezone.now() + timedelta(hours=13)):
        clear_expired()
    assert (Session.objects.count(), RateCounter.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("/rate/7/", "/rate/7/"),
        ("https://elsewhere.example/", "/"),
        ("//elsewhere.example/", "/"),
        ("/%5Celsewhere.example/", "/"),
        ("javascript:alert(1)", "/"),
        ("/a%0D%0AX:1", "/"),
        ("/" + "a" * 600, "/"),
    ],
)
def test_next_leads_only_to_this_site(client, student, asked, expected):
    assert sign_in(client, "S2026001", query=f"?next={asked}").url == expected


def test_signing_out_ends_the_session_and_changes_the_csrf_token(client, student):
    sign_in(client, "S2026001")
    before = client.cookies["csrftoken"].value
    assert client.get("/sign-out/").status_code == 405
    response = client.post("/sign-out/", {"next": "/account/"})
    assert response.url == "/sign-in/"
    assert client.cookies["csrftoken"].value != before
    assert "Clear-Site-Data" not in response.headers  # drafts live in localStorage
    assert not Session.objects.exists()


def test_changing_a_password_takes_the_old_one_and_signs_other_browsers_out(student, client_of):
    here, elsewhere = client_of(student), client_of(student)
    assert "not right" in here.post("/account/password/", {**NEW, "current": "wrong"}).text
    assert "differ" in here.post("/account/password/", {**NEW, "repeat": "x"}).text
    assert here.post("/account/password/", {**NEW, "current": PASSWORD}).url == "/"
    assert verify_password("S2026001", NEW["password"]) == student
    assert here.get("/account/").status_code == 200
    assert elsewhere.get("/account/").status_code == 302


def test_a_browser_left_signed_in_cannot_give_the_account_a_first_password(db, client_of):
    client_of(make_person("S1")).post("/account/password/", {**NEW, "current": "!"})
    assert not Person.objects.get().has_usable_password()


def test_the_chosen_language_follows_the_person_to_another_browser(client, student, client_of):
    client_of(student).post("/account/", {"language": "zh-hans"})
    sign_in(client, "S2026001")
    assert client.get("/account/").headers["Content-Language"] == "zh-hans"
