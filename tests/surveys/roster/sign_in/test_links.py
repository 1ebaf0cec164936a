import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth import get_user
from django.test import Client
from django.utils import timezone

from surveys.base.errors import Refused
from surveys.base.models import AuditEvent, Campus, Mail
from surveys.roster.models import Person, RateCounter, SignInToken
from surveys.roster.sign_in.clearing import clear_expired
from surveys.roster.sign_in.first_admin import first_admin_link
from surveys.roster.sign_in.links import one_time_link
from surveys.roster.sign_in.passwords import choose_password, verify_password
from tests.cast import make_person, work_off

NEW = {"password": "river under ice", "repeat": "river under ice"}
SET_UP = {
    "name": "Made-up Admin",
    "number": "a001",
    "email": "Admin@Example.edu",
    "campus-name": "Made-up University",
    "campus-time_zone": "Asia/Shanghai",
    "campus-language": "zh-hans",
    **NEW,
}


@pytest.fixture
def student(db, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
    return make_person("S1", name="O'Neil <3", is_student=True)


@pytest.fixture
def mailed_link(client, mailoutbox, settings):
    def ask(query=""):
        client.post(f"/sign-in/link/{query}", {"username": "s1"})
        work_off()
        return re.search(rf"{settings.SITE_URL}(\S+)", mailoutbox[-1].body)[1]

    return ask


def test_a_link_survives_a_scanner_and_works_once(client, student, mailed_link, mailoutbox):
    link = mailed_link("?next=/rate/")
    assert mailoutbox[0].to == [student.email]
    assert "O'Neil <3" in mailoutbox[0].body
    scanner = Client()
    assert [scanner.head(link).status_code, scanner.get(link).status_code] == [200, 200]
    assert get_user(scanner).is_anonymous
    assert client.post(link).url == "/rate/"
    assert get_user(client) == student
    assert scanner.post(link).status_code == 404


def test_a_used_link_leaves_no_time_behind(client, student, mailed_link):
    secret = mailed_link().split("/")[-2]
    assert secret not in str([*SignInToken.objects.values(), *Mail.objects.values()])
    assert Mail.objects.get().urgent
    client.post(mailed_link())
    clear_expired()
    assert [model.objects.count() for model in (SignInToken, RateCounter, Mail)] == [0, 0, 0]
    assert not AuditEvent.objects.exists()


def test_an_expired_link_is_refused_and_cleared_with_its_unsent_mail(client, student, mailed_link):
    link = mailed_link()
    client.post("/sign-in/link/", {"username": "s1"})
    Mail.objects.create(to=student.email, subject="Reminder", body="…", key="digest:1")
    with time_machine.travel(timezone.now() + timedelta(minutes=31)):
        assert client.post(link).status_code == 404
        clear_expired()
    assert not SignInToken.objects.exists()
    assert Mail.objects.get().subject == "Reminder"


def test_a_link_dies_with_its_owners_access(client, student, mailed_link):
    link = mailed_link()
    Person.objects.update(is_active=False)
    assert client.post(link).status_code == 404


def test_asking_tells_nobody_who_exists_and_cannot_flood_an_inbox(client, student):
    def answers(name):
        pages = [client.post("/sign-in/link/", {"username": name}).text for _ in range(4)]
        return [("on its way" in page, "asked for already" in page) for page in pages]

    assert answers("S1") == answers("S2") == [(True, False)] * 3 + [(False, True)]
    assert Mail.objects.count() == SignInToken.objects.count() == 3


def test_a_link_resets_a_password_that_a_stranger_has_locked(client, student, mailed_link):
    choose_password(student, "plum tree in snow")
    for _ in range(11):
        client.post("/sign-in/", {"username": "S1", "password": "wrong"})
    page = client.post(mailed_link("?next=/rate/"), {"reset": "1"}).url
    assert client.post(page, NEW).url == "/rate/"
    assert verify_password("S1", NEW["password"]) == student
    assert "current" in client.get(page).context["form"].fields


def test_the_right_to_reset_runs_out(client, student, mailed_link):
    client.post(mailed_link())
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        client.post("/account/password/", NEW)
    assert not Person.objects.get().has_usable_password()


def test_without_a_mail_server_only_codes_are_offered(client, student, settings):
    settings.EMAIL_HOST = ""
    assert "/sign-in/link/" not in client.get("/sign-in/").text
    assert "sends no e-mail" in client.post("/sign-in/link/", {"username": "S1"}).text
    assert not SignInToken.objects.exists()


def test_the_server_can_make_a_link_for_someone_locked_out(client, student):
    client.post(one_time_link("s1"))
    assert get_user(client) == student
    assert AuditEvent.objects.get().person == student
    with pytest.raises(Refused, match="No active person"):
        one_time_link("nobody")


def test_the_first_link_makes_an_administrator_and_describes_the_campus(client, db):
    earlier, link = first_admin_link(), first_admin_link()
    assert "not been set up" in client.get("/sign-in/").text
    assert client.get(link).status_code == 200
    assert client.post(link, SET_UP).url == "/"
    admin = get_user(client)
    assert (admin.is_admin, admin.is_office, admin.email) == (True, True, "admin@example.edu")
    assert verify_password("A001", NEW["password"]) == admin
    assert list(Campus.objects.values_list("name", "time_zone", "language")) == [
        ("Made-up University", "Asia/Shanghai", "zh-hans")
    ]
    assert [Client().post(path, SET_UP).status_code for path in (earlier, link)] == [404, 404]
    assert first_admin_link() is None
    assert "not been set up" not in Client().get("/sign-in/").text


def test_a_weak_first_password_stores_nothing_and_keeps_the_link(client, db):
    link = first_admin_link()
    assert "too short" in client.post(link, {**SET_UP, "password": "abc", "repeat": "abc"}).text
    assert not Person.objects.exists()
    assert client.post(link, SET_UP).status_code == 302


def test_the_first_administrator_may_be_on_the_roster_already(client, db):
    teacher = make_person("A001", is_teacher=True)
    client.post(first_admin_link(), SET_UP)
    assert Person.objects.get(is_admin=True, is_teacher=True) == teacher


def test_the_first_link_expires_and_no_other_link_stands_in_for_it(client, student):
    assert client.get(one_time_link("S1").replace("sign-in/link", "welcome")).status_code == 404
    link = first_admin_link()
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert client.post(link, SET_UP).status_code == 404
