"""Buttons, list controls and the API's writes: timed in one process, and then undone."""

import json
import time
from collections import namedtuple
from contextlib import contextmanager
from functools import cache, partial

from django.db import connection, transaction
from django.test import Client, override_settings
from django.urls import reverse

from surveys.roster.models import Person
from tests.access.controls import Action, actions_on
from tests.access.walking import WRITES
from tests.benchmarks.api_writes import office_writes, student_writes

Timing = namedtuple("Timing", "ms queries wrote action")


@contextmanager
def _undone(client):
    session = client.cookies["sessionid"].value
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies["sessionid"] = session  # signing out is undone too


def _timed(client, action):
    statements = []

    def note(execute, sql, *arguments):
        statements.append(sql.lstrip()[:6])
        return execute(sql, *arguments)

    with connection.execute_wrapper(note):
        started = time.perf_counter()
        reply = client.generic(action.method, action.path, action.body, action.content_type)
        body = reply.getvalue()
        ms = 1000 * (time.perf_counter() - started)
    assert reply.status_code < 500, action
    queries = [start for start in statements if start not in ("SAVEPO", "RELEAS", "ROLLBA")]
    return Timing(ms, len(queries), bool(set(WRITES) & set(queries)), action), reply, body


@cache
def _client_of(role):
    client = Client(SERVER_NAME="127.0.0.1")
    client.force_login(Person.objects.get(number=role))
    return client


@override_settings(EMAIL_HOST="127.0.0.1")  # so that mail is queued, until that is undone
def time_actions(pages, objects):
    """`pages` are (role, address). Everything is done twice, and the second time counts."""
    timings = {}

    def send(role, method, route, *arguments, **body):
        path = reverse(route, args=arguments)
        action = Action(route, "", role, method, path, json.dumps(body), "application/json")
        timings[route, method], reply, content = _timed(_client_of(role), action)
        assert reply.status_code < 400, (route, content)
        return json.loads(content or "null")

    for action in actions_on((role, path, _client_of(role).get(path)) for role, path in pages):
        for _ in range(2):
            with _undone(client := _client_of(action.role)):
                timings[action] = _timed(client, action)[0]
    for role, writes in (("student", student_writes), ("office", office_writes)) * 2:
        with _undone(_client_of(role)):
            writes(partial(send, role), objects)
    return list(timings.values())
