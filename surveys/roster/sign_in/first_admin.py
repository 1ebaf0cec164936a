"""How an empty site gets its first administrator."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.models import Person, SignInToken
from surveys.roster.sign_in.names import people_numbered, tidy
from surveys.roster.sign_in.passwords import choose_password
from surveys.roster.sign_in.tokens import digest_of, issue_token, live_tokens

LIFETIME = timedelta(hours=24)
KIND = SignInToken.Kind.FIRST_ADMIN


def has_admin() -> bool:
    return Person.objects.filter(is_admin=True, is_active=True).exists()


def first_admin_link() -> str | None:
    """The path of a new one-time link, or None once the site has an administrator."""
    if has_admin():
        return None
    return reverse("first-admin", args=[issue_token(KIND, None, LIFETIME)])


def is_first_admin_secret(secret: str) -> bool:
    return live_tokens(KIND).filter(pk=digest_of(secret)).exists() and not has_admin()


@transaction.atomic
def create_first_admin(secret: str, number: str, name: str, email: str, password: str) -> Person:
    # Every start of the server makes a link. Locking them all lets only one of them through.
    list(live_tokens(KIND).select_for_update().order_by("pk"))
    if not is_first_admin_secret(secret):
        raise Refused(_("This link has been used or has expired."))
    SignInToken.objects.filter(kind=KIND).delete()
    # A roster may have been imported from the command line already.
    person = people_numbered(tidy(number)).first() or Person(number=tidy(number))
    person.name, person.email = name, email.lower() or person.email
    person.is_active = person.is_admin = person.is_office = True
    person.save()
    choose_password(person, password)
    record(person, gettext_noop("Became the first administrator"), person=person)
    return person
