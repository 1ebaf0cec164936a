"""Schemathesis against the schema. Every call is rolled back, so each meets the same data."""

import json
from pathlib import Path

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from evaluation.reports.publishing import publish_run
from evaluation.scoring.models import TeachingResult
from evaluation.scoring.policies import create_policy
from evaluation.site.api import callers
from evaluation.site.api.describing import schema_text
from evaluation.site.api.routes import ROUTES
from surveys.campaigns.lifecycle import close_campaign, open_campaign
from surveys.campaigns.models import Invitation
from tests.evaluation.site.api.calling import score

EXAMPLES = 6  # for each operation, of valid requests and again of invalid ones
CHECKS = [not_a_server_error, response_schema_conformance]


@pytest.mark.sqlite
def test_the_schema_is_public_valid_and_complete(db):
    schema_text.cache_clear()
    GENERATOR_STATS.reset()
    schema = Client().get("/api/v1/schema/").json()
    assert not GENERATOR_STATS
    validate_schema(schema)
    assert len(schema["paths"]) == len(ROUTES)
    ballot = schema["paths"]["/api/v1/invitations/{invitation_id}/ballot/"]["post"]
    assert ballot["security"] == [{"browser": []}]


def names_in(schema):
    """For each operation its parameters, for each shape its fields, for each choice its values."""
    names = {}
    for name, shape in schema["components"]["schemas"].items():
        names[name] = set(shape["properties"])
        for field, one in shape["properties"].items():
            if values := one.get("items", one).get("enum"):
                names[f"{name}.{field}"] = set(values)
    for path, operations in schema["paths"].items():
        for method, one in operations.items():
            asked = {each["name"] for each in one.get("parameters", ()) if each["in"] == "query"}
            names[f"{method.upper()} {path.removeprefix('/api/v1')}"] = asked
    return names


@pytest.mark.sqlite
def test_nothing_that_version_1_promises_has_been_removed_or_renamed(db):
    """A report's fields follow its dataclass, so a rename far from the API can break callers."""
    offered = names_in(json.loads(schema_text()))
    for line in Path(__file__).with_name("promised.txt").read_text().splitlines():
        name, _colon, promised = line.partition(":")
        assert set(promised.split()) <= offered[name], name


@pytest.mark.sqlite
def test_the_reference_works_under_the_csp_with_no_other_site(
    cast, browser, live_server, client_of
):
    context = browser.new_context()
    session = client_of(cast.office).cookies["sessionid"].value
    context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page, complaints, asked = context.new_page(), [], []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(live_server.url + "/api/v1/docs/")
    page.get_by_text("List the terms").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    page.get_by_text("2026 autumn").wait_for()
    assert complaints == []
    assert all(url.startswith((live_server.url, "data:")) for url in asked)


@pytest.fixture
def ids(cast):
    """Real objects for the addresses, since a random id would end every call at 404."""
    cast.open()
    cast.vote(cast.teaching, [[4, 3, 4, 2, 4], [3, 3, 4, 4, 3]] * 3)
    close_campaign(cast.campaign, cast.office)
    run = score(cast)
    running = cast.add_campaign("Running")
    open_campaign(running, cast.office)
    return {
        "campaign_id": [cast.add_campaign("Draft").pk, running.pk, cast.campaign.pk],
        "term_id": [cast.term.pk],
        "section_id": [cast.teaching.section_id],
        "questionnaire_id": [cast.questionnaire.pk],
        "invitation_id": [Invitation.objects.get(box__campaign=running, student=cast.student).pk],
        "policy_id": [create_policy("Stricter", {}, cast.office).pk],
        "run_id": [run.pk],
        "job_id": [run.job_id],
        "publication_id": [publish_run(run, cast.office).pk],
        "result_id": list(TeachingResult.objects.values_list("pk", flat=True)),
    }


@pytest.fixture
def application(monkeypatch):
    monkeypatch.setattr(callers, "REQUESTS_A_MINUTE", 10**6)
    for signal in (request_started, request_finished):  # they would close the test's transaction
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def with_short_lists(schema):
    """Drawing a tree of hundreds of indicators would take most of the test's time."""
    for name, shape in schema["components"]["schemas"].items():
        for field in shape["properties"].values() if name.endswith("Request") else ():
            if field.get("type") == "array":
                field["maxItems"] = 2
    return schema


@pytest.mark.postgres  # the stricter database
def test_schemathesis_finds_no_server_error_and_no_reply_outside_the_schema(
    cast, ids, application, office, client_of
):
    schema = schemathesis.openapi.from_dict(with_short_lists(json.loads(schema_text())))
    schema.app = application
    schema.config.generation.update(with_security_parameters=False)
    session, csrf = client_of(cast.student).cookies["sessionid"].value, "c" * 32
    as_office = {"headers": {"Authorization": f"Bearer {office.secret}"}}
    as_student = {
        "headers": {"X-CSRFToken": csrf},
        "cookies": {"sessionid": session, "csrftoken": csrf},
    }
    statuses = set()

    def exercise(operation, mode):
        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.data())
        def call(case, data):
            for name in case.path_parameters or ():
                case.path_parameters[name] = data.draw(st.sampled_from(ids[name]))
            if isinstance(case.body, dict):
                for name in ("term", "campaign", "run", "policy"):
                    if type(case.body.get(name)) is int:
                        case.body[name] = data.draw(st.sampled_from(ids[f"{name}_id"]))
            with transaction.atomic():
                reply = case.call(**(as_student if "invitations" in case.path else as_office))
                transaction.set_rollback(True)
            statuses.add(reply.status_code)
            case.validate_response(reply, checks=CHECKS)

        call()

    for found in schema.get_all_operations():
        operation = found.ok()
        exercise(operation, schemathesis.GenerationMode.POSITIVE)
        if operation.body or operation.query:
            exercise(operation, schemathesis.GenerationMode.NEGATIVE)
    assert {200, 202, 204, 400, 422} <= statuses and not {401, 403, 429} & statuses
