"""Every route of the site, and a way to visit one that leaves no trace."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from evaluation.site.api.routes import ROUTES as API_ROUTES
from evaluation.site.api.routes import load_view
from tests.access import world
from tests.access.declared import ACCESS, OBJECTS

FORM_TYPE = "application/x-www-form-urlencoded"
WRITES = ("INSERT", "UPDATE", "DELETE")


@dataclass
class Route:
    name: str
    parameters: list[str]
    methods: list[str] = field(default_factory=lambda: ["GET", "POST"])

    @cached_property
    def allowed(self):
        [who] = [who for who, names in ACCESS.items() if self.name in names.split()]
        return who.split()

    @cached_property
    def objects(self):
        chosen = {name: name for name in self.parameters}
        for names, instead in OBJECTS.items():
            chosen |= instead if self.name in names.split() else {}
        return chosen


def every_route(patterns=None, inherited=()):
    api = {name: view for _address, view, name in API_ROUTES}
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        parameters = [*inherited, *entry.pattern.converters]
        if isinstance(entry, URLResolver):
            yield from every_route(entry.url_patterns, parameters)
        elif entry.name in api:
            methods = set(load_view(api[entry.name]).cls().allowed_methods) - {"OPTIONS"}
            yield Route(entry.name, parameters, sorted(methods))
        else:
            yield Route(entry.name, parameters)


class Site:
    def __init__(self, cast):
        self.cast, self.routes = cast, list(every_route())
        self.objects = world.objects(cast)
        self.client = Client(raise_request_exception=False)
        self.sessions = {"anonymous": ""}
        for who, person in world.people(cast).items():
            client = Client()
            client.force_login(person)
            self.sessions[who] = client.cookies["sessionid"].value

    def address(self, route, query=(), **instead):
        values = {name: self.objects[key] for name, key in route.objects.items()} | instead
        asked = {name[1:]: values.pop(name) for name in list(values) if name.startswith("?")}
        asked |= dict(query)
        return reverse(route.name, kwargs=values) + (f"?{urlencode(asked)}" if asked else "")

    def visit(self, who, method, address, form="", **headers):
        """The reply, with `body` and with `writes`: the changes it made, which are undone."""
        writes = []

        def note(execute, sql, *args):
            if sql.lstrip().startswith(WRITES):
                writes.append(sql[:60])
            return execute(sql, *args)

        self.client.cookies.clear()
        if session := self.sessions[who]:
            self.client.cookies["sessionid"] = session
        with transaction.atomic(), connection.execute_wrapper(note):
            reply = self.client.generic(method, address, form, FORM_TYPE, headers=headers)
            reply.body, reply.writes = reply.getvalue(), writes
            transaction.set_rollback(True)
        return reply
