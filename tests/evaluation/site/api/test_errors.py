import subprocess
import sys
from datetime import timedelta
from unittest.mock import Mock

import pytest
import time_machine
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from evaluation.site.api import callers
from tests.evaluation.site.api.calling import Api


def error_of(reply):
    assert reply["Content-Type"] == "application/json"
    error = reply.json()["error"]
    assert set(error) == {"code", "message", "details"} and error["message"]
    return reply.status_code, error["code"]


@pytest.mark.parametrize(
    "method, path, body, expected",
    [
        ("GET", "nothing/here", None, (404, "not_found")),
        ("POST", "campaigns/999/close/", None, (404, "not_found")),
        ("PUT", "campaigns/", {}, (405, "method_not_allowed")),
        ("POST", "campaigns/", b'{"name": ', (400, "invalid")),
        ("POST", "campaigns/", '{"name": "评教"}'.encode("gbk"), (400, "invalid")),
        ("POST", "campaigns/", b'{"name": "\\ud800"}', (400, "invalid")),
        ("POST", "campaigns/", b"null", (400, "invalid")),
        ("POST", "campaigns/", [1], (400, "invalid")),
        ("POST", "campaigns/", b"[" * 21 + b"]" * 21, (413, "too_large")),
        ("POST", "campaigns/", b"[" * 5000 + b"]" * 5000, (400, "invalid")),
        ("POST", "campaigns/", b"[" + b"[]," * 70_000 + b"1]", (413, "too_large")),
        ("POST", "campaigns/", b" " * (2**20 + 1), (413, "too_large")),
        ("GET", "campaigns/?stat=open", None, (400, "invalid")),
        ("GET", "campaigns/?page_size=1001", None, (400, "invalid")),
        ("GET", "campaigns/?" + "a=1&" * 1001, None, (400, "invalid")),
        ("POST", "rosters/", {"rows": [{"colour": "red"}]}, (400, "invalid")),
    ],
    ids=lambda value: str(value)[:24],
)
def test_every_failure_has_one_format(office, method, path, body, expected):
    reply = office.send(method, path, body, headers={"Accept": "text/html"})
    assert error_of(reply) == expected


def test_so_do_failures_before_the_view(cast, office):
    assert error_of(Client().get("/api/v1/terms/")) == (401, "not_authenticated")
    form = office.client.post("/api/v1/campaigns/", {"name": "A form"})
    assert error_of(form) == (415, "unsupported_media_type")
    chunked = {"headers": {"Transfer-Encoding": "chunked"}}
    in_chunks = office.send("PATCH", f"campaigns/{cast.campaign.pk}/", **chunked)
    assert error_of(in_chunks) == (400, "invalid")
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cast.office)
    assert error_of(browser.delete(f"/api/v1/campaigns/{cast.campaign.pk}/")) == (403, "forbidden")


def test_a_hidden_thing_and_a_missing_one_answer_alike(cast):
    api = Api(cast.teacher)
    assert api.get(f"campaigns/{cast.campaign.pk}/", 404) == api.get("no-such-thing/", 404)


def test_a_nested_fault_is_named_by_its_path(cast, office):
    layout = {
        "scale": {"name": "percent"},
        "indicators": [{"wording": {}}, {"wording": {"en": []}}],
    }
    error = office("POST", "questionnaires/", {"name": "N", "layout": layout}, 400)["error"]
    assert error["details"] == [
        {"field": "layout.indicators.1.wording.en", "message": "Not a valid string."}
    ]


def test_the_rate_limit_is_per_account_over_all_its_tokens(cast, office, monkeypatch):
    monkeypatch.setattr(callers, "REQUESTS_A_MINUTE", 2)
    office.get("")
    office.get("")
    reply = Api(cast.office).send("GET", "")
    assert error_of(reply) == (429, "throttled") and 0 < int(reply["Retry-After"]) <= 60
    Api(cast.teacher).get("")
    with time_machine.travel(timezone.now() + timedelta(seconds=61)):
        office.get("")


def test_a_failure_before_the_view_has_the_same_format(cast, monkeypatch, settings):
    client = Client(raise_request_exception=False)
    assert error_of(client.get("/api/v1/", headers={"Host": "other.test"})) == (400, "invalid")
    settings.MOST_REQUEST_BYTES = 10
    assert error_of(client.post("/api/v1/rosters/", {"term": "Spring"})) == (413, "too_large")
    assert client.post("/campaigns/import/", {"term": "Spring"}).status_code == 413
    monkeypatch.setattr("surveys.base.campus.campus", Mock(side_effect=OperationalError))
    assert error_of(client.get("/api/v1/")) == (500, "server_error")
    assert "Something went wrong" in client.get("/sign-in/").text


@pytest.mark.sqlite
def test_loading_the_pages_does_not_load_the_api():
    script = (
        "import sys, django; django.setup(); from django.urls import reverse; reverse('api-root');"
        "print([m for m in ('rest_framework.views', 'drf_spectacular') if m in sys.modules])"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert loaded.stdout == "[]\n", loaded.stderr
