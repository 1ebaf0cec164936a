import re
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from evaluation.site.api.tokens import MOST_TOKENS, make_token
from evaluation.site.models import ApiToken
from surveys.base.errors import Refused
from surveys.base.models import AuditEvent
from surveys.roster.models import Person
from surveys.roster.people.leaving import deactivate_person, reactivate_person
from tests.evaluation.site.api.calling import Api


def test_a_token_is_shown_once_stored_hashed_and_acts_as_its_person(cast, client_of):
    browser = client_of(cast.teacher)
    page = browser.post(reverse("api-tokens"), {"name": "<b>HR</b>", "days": "30"}).text
    [secret] = re.findall(r"pj_[0-9a-f]{64}", page)
    assert "&lt;b&gt;HR" in page
    assert secret not in browser.get(reverse("api-tokens")).text
    assert secret[3:] not in str([*ApiToken.objects.values(), *AuditEvent.objects.values()])
    me = Client().get("/api/v1/", headers={"Authorization": f"Bearer {secret}"}).json()
    assert (me["person"]["number"], me["roles"], me["read_only"]) == ("teacher", ["teacher"], True)


def test_a_revoked_token_fails(cast, client_of, office):
    client_of(cast.office).post(reverse("api-token-revoke", args=[ApiToken.objects.get().pk]))
    reply = office.send("GET", "")
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer")
    assert AuditEvent.objects.filter(action="Revoked an API token", person=cast.office).exists()


def test_the_office_cannot_revoke_an_administrators_token_but_the_reverse_works(cast, client_of):
    admins, offices = Api(cast.admin), Api(cast.office)
    for by, owner in ((cast.office, cast.admin), (cast.admin, cast.office)):
        client_of(by).post(reverse("api-token-revoke", args=[owner.api_tokens.get().pk]))
    assert (admins.send("GET", "").status_code, offices.send("GET", "").status_code) == (200, 401)


def test_a_token_expires(cast):
    api = Api(cast.office, days=2)
    for days, status in ((1, 200), (2, 401)):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            api.get("", status)


def test_a_read_only_token_changes_nothing(cast):
    api = Api(cast.office, read_only=True)
    path = f"campaigns/{cast.campaign.pk}/"
    assert api("DELETE", path, status=403)["error"]["message"] == "This token is read-only."
    assert api.get(path)["name"] == "End of term"


def test_a_token_follows_its_persons_standing(cast, office):
    for change, status in (
        ({"is_office": False, "is_teacher": True}, 404),
        ({"is_office": True, "is_active": False}, 401),
        ({"is_active": True, "is_office": False, "is_teacher": False, "is_student": True}, 401),
    ):
        Person.objects.filter(pk=cast.office.pk).update(**change)
        office.get("campaigns/", status)


def test_reactivating_a_person_revives_no_token(cast):
    api = Api(cast.teacher)
    deactivate_person(cast.admin, cast.teacher)
    reactivate_person(cast.admin, cast.teacher)
    api.get("", 401)


def test_students_have_no_tokens_and_staff_a_limited_number(cast):
    with pytest.raises(Refused, match="Only teachers"):
        make_token(cast.student, "Mine")
    for n in range(MOST_TOKENS):
        make_token(cast.teacher, str(n))
    with pytest.raises(Refused, match="up to 20"):
        make_token(cast.teacher, "One more")


def test_using_a_token_writes_nothing(office):
    with CaptureQueriesContext(connection) as queries:
        office.get("terms/")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
