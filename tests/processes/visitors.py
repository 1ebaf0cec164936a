"""Using a running site over HTTP."""

import requests
from django.conf import settings
from django.db import transaction
from django.test import Client

from surveys.roster.models import Person
from tests.processes.programs import PATIENCE

CSRF_TOKEN = "t" * 32  # any token will do that matches its cookie


@transaction.atomic
def sign_in(numbers):
    """For `site.call`: each of these people's cookies, once signed in."""
    cookies = {}
    for person in Person.objects.filter(number__in=numbers):
        client = Client()
        client.force_login(person)
        cookies[person.number] = {
            settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value,
            settings.CSRF_COOKIE_NAME: CSRF_TOKEN,
        }
    return cookies


class Visitor(requests.Session):
    """Takes paths, passes the CSRF check, and follows no redirect after a POST."""

    def __init__(self, url, cookies=None):
        super().__init__()
        self.url, self.trust_env = url, False
        for name, value in (cookies or {}).items():
            self.cookies.set(name, value, domain="127.0.0.1")

    def request(self, method, url, **options):
        if method.upper() == "POST":
            token = self.cookies.get(settings.CSRF_COOKIE_NAME, "")
            options["headers"] = {"X-CSRFToken": token, **(options.get("headers") or {})}
            options.setdefault("allow_redirects", False)
        options.setdefault("timeout", PATIENCE)
        return super().request(method, self.url + url.removeprefix(self.url), **options)
