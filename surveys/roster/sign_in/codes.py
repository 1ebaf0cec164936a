"""Printed one-time codes, for campuses and people without e-mail.

A code has 60 random bits and works only with its owner's ID. Nobody can guess that, so codes
need no rate limit, and no stranger can lock a student out of them.
"""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.base.narrowing import among
from surveys.base.prose import labelled
from surveys.roster.access import departments_under
from surveys.roster.models import Department, Enrolment, Person, Section, SignInToken, Term
from surveys.roster.models.people import CLASS_BY_CLASS
from surveys.roster.people.guard import check_manages_people, lock_for_change
from surveys.roster.sign_in.names import people_known_as, squeeze
from surveys.roster.sign_in.reach import NO_PASSWORD
from surveys.roster.sign_in.tokens import digest_of, live_tokens, spend

DEFAULT_DAYS = 30
MAX_DAYS = 120
MAX_CODES = 100_000
LENGTH = 12
KIND = SignInToken.Kind.CODE
# No I, L, O or U is printed, and whoever reads 1 or 0 as a letter gets in all the same.
_PRINTED_BY_BYTE = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ" * 8
_FROM_TYPED = str.maketrans("ILO", "110")


class Slip(NamedTuple):
    number: str
    name: str
    department: str
    home_class: str
    code: str


@dataclass(frozen=True)
class Batch:
    """The only place where codes exist in the clear: it is never stored."""

    slips: list[Slip]
    expires_at: datetime


def _new_code() -> str:
    return secrets.token_bytes(LENGTH).translate(_PRINTED_BY_BYTE).decode()


def _digest(person_id: int, code: str) -> str:
    return digest_of(f"{person_id}:{code}")


def _issue(people: QuerySet[Person], days: int) -> Batch:
    if not 1 <= days <= MAX_DAYS:
        raise Refused(_("Codes can last from 1 to %(days)s days.") % {"days": MAX_DAYS})
    expires_at = (timezone.localtime() + timedelta(days=days)).replace(
        hour=23, minute=59, second=59, microsecond=0
    )
    stored_expiry = connection.ops.adapt_datetimefield_value(expires_at)
    rows = people.order_by(*CLASS_BY_CLASS).values_list(
        "pk", "number", "name", "department__name", "home_class"
    )
    slips, tokens = [], []
    for person_id, number, name, department, home_class in rows[: MAX_CODES + 1]:
        code = _new_code()
        printed = f"{code[:4]}-{code[4:8]}-{code[8:]}"
        slips.append(Slip(number, name, department or "", home_class, printed))
        tokens.append((_digest(person_id, code), KIND.value, person_id, stored_expiry))
    if not slips:
        raise Refused(_("Nobody here needs a code."))
    if len(slips) > MAX_CODES:
        raise Refused(
            _("At most %(count)s codes can be made at once. Choose a department.")
            % {"count": MAX_CODES}
        )
    insert_rows(SignInToken, ["digest", "kind", "person_id", "expires_at"], sorted(tokens))
    return Batch(slips, expires_at)


@transaction.atomic
def make_code(actor: Person, person: Person, days: int = DEFAULT_DAYS) -> Batch:
    """A code for one person. It cancels their earlier ones, which may have been lost."""
    person = lock_for_change(actor, person, guarded=True)
    if not person.is_active:
        raise Refused(_("This person has been deactivated and cannot sign in."))
    person.sign_in_tokens.filter(kind=KIND).delete()
    record(actor, gettext_noop("Made a sign-in code"), person=person)
    return _issue(Person.objects.filter(pk=person.pk), days)


@transaction.atomic
def make_codes(
    actor: Person,
    group: Section | Department | None,
    *,
    students: bool = True,
    term: Term | None = None,
    home_class: str = "",
    days: int = DEFAULT_DAYS,
    only_without_password: bool = True,
) -> Batch:
    """Codes for the students, or else the staff, of a section, a department or the university.

    With a `term`, only the students enrolled in it: the roster also holds those who have left.
    Earlier codes stay good: a student may be handed a slip in each of several classes.
    """
    check_manages_people(actor)
    people = _members(group, students).filter(is_active=True, is_office=False, is_admin=False)
    if term and students:
        enrolments = Enrolment.objects.filter(among("section", term.sections.all()))
        people = people.filter(pk__in=enrolments.values("student"))
    if home_class := " ".join(home_class.split()):
        people = people.filter(home_class__iexact=home_class)
        if not people.exists():
            raise Refused(_("Nobody here is in the home class “%(name)s”.") % {"name": home_class})
    if only_without_password:
        people = people.filter(NO_PASSWORD)
    batch = _issue(people, days)
    action = (
        gettext_noop("Made sign-in codes for students")
        if students
        else gettext_noop("Made sign-in codes for staff")
    )
    record(actor, action, labelled(home_class or group or _("Whole university"), len(batch.slips)))
    return batch


def _members(group: Section | Department | None, students: bool) -> QuerySet[Person]:
    if isinstance(group, Section):
        if not students:
            return Person.objects.filter(teachings__section=group)
        enrolments = Enrolment.objects.filter(section__in=[group, *group.merged.all()])
        return Person.objects.filter(pk__in=enrolments.values("student"))
    people = Person.objects.filter(is_student=students)
    if group is None:
        return people
    departments = departments_under({group.pk})
    # Many rosters give no department for students: those belong wherever they take courses.
    enrolled = Enrolment.objects.filter(section__department__in=departments).values("student")
    return people.filter(department__in=departments) | people.filter(
        department=None, pk__in=enrolled
    )


@transaction.atomic
def cancel_codes(actor: Person) -> None:
    """Cancel every unused code that the actor could have made."""
    check_manages_people(actor)
    codes = SignInToken.objects.filter(kind=KIND)
    if not actor.is_admin:
        codes = codes.exclude(
            person__in=Person.objects.filter(Q(is_office=True) | Q(is_admin=True))
        )
    codes.delete()
    record(actor, gettext_noop("Cancelled all sign-in codes"))


def _as_printed(typed: str) -> str:
    return "".join(filter(str.isalnum, squeeze(typed))).upper().translate(_FROM_TYPED)


def could_be_code(typed: str) -> bool:
    return len(_as_printed(typed)) == LENGTH


def redeem_code(name: str, code: str) -> Person:
    people = {_digest(person.pk, _as_printed(code)): person for person in people_known_as(name)}
    token = live_tokens(KIND).filter(pk__in=people).first()
    if token is None or not spend(token):
        raise Refused(
            _(
                "The ID or code is not right, or the code has been used or has expired. "
                "The evaluation office can give you a new one."
            )
        )
    return people[token.pk]
