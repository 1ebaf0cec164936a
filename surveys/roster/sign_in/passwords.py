"""Checking and choosing passwords."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.base.prose import paragraph
from surveys.roster.models import Person
from surveys.roster.sign_in.limits import RateLimit
from surveys.roster.sign_in.names import people_known_as

GUESSES = RateLimit("password", tries=10, minutes=15)


def _count_guess(name: str) -> None:
    if not GUESSES.admits(name):
        raise Refused(
            _(
                "Too many wrong passwords. Wait %(minutes)s minutes, or sign in another way: "
                "links and codes still work."
            )
            % {"minutes": GUESSES.minutes}
        )


def verify_password(name: str, password: str) -> Person:
    _count_guess(name)
    people = people_known_as(name)
    if not people:
        make_password(password)  # takes as long as for someone who exists
    for person in people:
        if person.check_password(password):
            GUESSES.forget(name)
            return person
    raise Refused(_("The ID, e-mail address or password is not right."))


def verify_current_password(person: Person, password: str) -> None:
    _count_guess(person.number)
    if not person.check_password(password):
        raise Refused(_("The current password is not right."))
    GUESSES.forget(person.number)


def choose_password(person: Person, password: str) -> None:
    """This signs the person out of other browsers and cancels their unused links and codes."""
    try:
        validate_password(password, person)
    except ValidationError as error:
        raise Refused(paragraph(error.messages)) from None
    # A promotion ends every session by changing the password: a request under way must not undo it.
    unchanged = Person.objects.filter(pk=person.pk, is_active=True, password=person.password)
    hashed = make_password(password)
    with transaction.atomic():
        if not unchanged.update(password=hashed):
            raise Refused(_("Your account has just changed. Please sign in again."))
        person.password = hashed
        person.sign_in_tokens.all().delete()
        GUESSES.forget(person.number)
        GUESSES.forget(person.email)
