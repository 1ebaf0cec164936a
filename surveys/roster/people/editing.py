"""Adding and correcting people, and giving them roles."""

from collections.abc import Collection
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.prose import paragraph
from surveys.roster.models import Department, Person, Role
from surveys.roster.people import guard
from surveys.roster.sign_in.names import tidy
from surveys.roster.turns import take_turn

#: What the audit trail says when a role is given and taken away. Heads have their own.
ROLE_ACTIONS = {
    Role.STUDENT: (gettext_noop("Gave the student role"), gettext_noop("Removed the student role")),
    Role.TEACHER: (gettext_noop("Gave the teacher role"), gettext_noop("Removed the teacher role")),
    Role.OBSERVER: (
        gettext_noop("Gave the supervisor or peer role"),
        gettext_noop("Removed the supervisor or peer role"),
    ),
    Role.OFFICE: (gettext_noop("Gave the office role"), gettext_noop("Removed the office role")),
    Role.ADMIN: (
        gettext_noop("Gave the administrator role"),
        gettext_noop("Removed the administrator role"),
    ),
}
GUARDED_ROLES = frozenset({Role.OFFICE, Role.ADMIN})


@dataclass(frozen=True)
class Details:
    number: str
    name: str
    email: str = ""
    department: Department | None = None
    home_class: str = ""


def _store(person: Person, details: Details) -> None:
    person.name, person.department = " ".join(details.name.split()), details.department
    person.home_class = " ".join(details.home_class.split())
    try:
        person.clean_fields()
        with transaction.atomic():
            person.save()
    except ValidationError as error:
        raise Refused(paragraph(error.messages)) from None
    except IntegrityError:
        raise Refused(
            _("Someone else already has the ID %(number)s.") % {"number": person.number}
        ) from None


@transaction.atomic
def add_person(
    actor: Person,
    details: Details,
    roles: Collection[Role] = (),
    heads: Collection[Department] = (),
) -> Person:
    take_turn()
    guard.check_manages_people(actor)
    person = Person(number=tidy(details.number), email=tidy(details.email).lower())
    _store(person, details)
    record(actor, gettext_noop("Added a person"), person=person)
    return set_roles(actor, person, roles, heads, address_checked=True)


@transaction.atomic
def correct_person(actor: Person, person: Person, details: Details) -> Person:
    person = guard.lock_for_change(actor, person)
    if (details.name, details.department) != (person.name, person.department):
        record(actor, gettext_noop("Corrected a name or department"), person=person)
    if details.home_class != person.home_class:
        record(actor, gettext_noop("Changed a home class"), person=person)
    if (details.number, details.email.lower()) != (person.number, person.email):
        guard.check_may_take_over(actor, person)
        person.number, person.email = tidy(details.number), tidy(details.email).lower()
        person.sign_in_tokens.all().delete()  # they may have gone to the wrong person
        record(actor, gettext_noop("Changed an ID or e-mail address"), person=person)
    _store(person, details)
    return person


def _take_back_from_office(person: Person, address_checked: bool) -> None:
    """Until now the office could set this address, or sign in with a code and keep a way back."""
    person.set_unusable_password()  # a new one each time, which also ends every session
    person.api_tokens.all().delete()
    if not address_checked:
        person.email = ""


@transaction.atomic
def set_roles(
    actor: Person,
    person: Person,
    roles: Collection[Role],
    heads: Collection[Department] = (),
    *,
    address_checked: bool = False,
) -> Person:
    """Give the person exactly these roles. They are a head if `heads` has any department.

    Someone who comes to run the site keeps their e-mail address only if `address_checked`.
    """
    person = guard.lock_for_change(actor, person)
    changed = [role for role in ROLE_ACTIONS if person.has_role(role) != (role in roles)]
    if GUARDED_ROLES.intersection(changed):
        if not actor.is_admin:
            raise Refused(
                _("Only an administrator can give or remove the office and administrator roles.")
            )
        if Role.ADMIN not in roles:
            guard.check_not_last_admin(person)
        person.sign_in_tokens.all().delete()  # whoever printed a code has seen it
        if not person.runs_the_site:
            _take_back_from_office(person, address_checked)
    for role in changed:
        setattr(person, f"is_{role.value}", role in roles)
        given, removed = ROLE_ACTIONS[role]
        record(actor, given if role in roles else removed, person=person)
    before = set(person.heads.all())
    for department in set(heads) - before:
        record(actor, gettext_noop("Made a department head"), department.name, person=person)
    for department in before - set(heads):
        record(actor, gettext_noop("Removed a department head"), department.name, person=person)
    person.heads.set(heads)
    person.is_head = bool(heads)
    person.save()
    return person
