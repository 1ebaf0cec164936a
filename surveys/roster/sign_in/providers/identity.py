"""What a campus's sign-on service tells us, and whom that means on the roster."""

from dataclasses import dataclass
from typing import Protocol

from django.http import HttpRequest
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.roster.models import Person
from surveys.roster.sign_in.names import people_numbered

TIMEOUT_SECONDS = 5


class ProviderFailed(Exception):
    """The service could not be reached, or did not confirm the sign-in."""


@dataclass(frozen=True)
class Identity:
    value: object  # a claim or attribute, as it came
    sign_out_url: str
    is_email: bool = False


class Provider(Protocol):
    def sign_in_url(self, request: HttpRequest, callback: str) -> str: ...

    def identify(self, request: HttpRequest, callback: str) -> Identity: ...


def person_identified(identity: Identity) -> Person:
    """Nobody is created and no link is stored: the roster decides, each time."""
    value = identity.value
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    # Not tidied like typed text: an account that only looks like another is another account.
    text = str(value) if type(value) in (str, int) else ""
    people: list[Person] = []
    if text and text.isprintable():
        if identity.is_email:
            found = Person.objects.filter(email__in={text, text.lower()})
        else:
            found = people_numbered(text)
        people = [
            person
            for person in found.filter(is_active=True)
            if text.isascii() or text in (person.number, person.email)
        ]
    if len(people) != 1:
        raise Refused(
            _(
                "Your university account does not match one active person on the roster. "
                "Please ask the evaluation office."
            )
        )
    return people[0]
