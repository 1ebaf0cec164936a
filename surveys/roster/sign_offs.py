"""Department heads' word that their list for a term is right."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.access import departments_overseen_by, departments_under
from surveys.roster.departments import department_tree
from surveys.roster.models import Department, Person, SignOff, Term


class Standing(NamedTuple):
    department: Department
    sections: int
    heads: list[Person]  # its own, or else the nearest above it
    sign_off: SignOff | None


def departments_visible_to(person: Person) -> QuerySet[Department]:
    ids = departments_overseen_by(person)
    return Department.objects.all() if ids is None else Department.objects.filter(pk__in=ids)


def standings(term: Term, person: Person) -> list[Standing]:
    """Each of the person's departments that has sections this term, and whether it has signed."""
    counts = dict(term.sections.values_list("department").annotate(Count("pk")))
    signed = {one.department_id: one for one in term.sign_offs.select_related("by")}
    heads: dict[int, list[Person]] = defaultdict(list)
    for link in Person.heads.through.objects.filter(person__is_active=True).select_related(
        "person"
    ):
        heads[link.department_id].append(link.person)
    for _depth, one in department_tree():  # parents come first
        if one.parent_id and not heads[one.pk]:
            heads[one.pk] = heads[one.parent_id]
    return [
        Standing(one, counts[one.pk], heads[one.pk], signed.get(one.pk))
        for one in departments_visible_to(person)
        if one.pk in counts
    ]


def list_digest(term: Term, department: Department) -> str:
    """Changes with anything that the head's page shows of the list."""
    sections = term.sections.filter(department=department).order_by("pk")
    details = sections.values_list(
        "pk", "course_name", "course_type", "left_out", "merged_into"
    ).annotate(Count("enrolments"))
    teachings = sections.order_by("pk", "teachings").values_list("teachings", "teachings__left_out")
    return hashlib.sha256(repr([list(details), list(teachings)]).encode()).hexdigest()


@transaction.atomic
def sign_off(term: Term, department: Department, by: Person, digest: str) -> None:
    """`digest` is the `list_digest` of the list that the head looked at."""
    if not may_sign_off(by, department):
        raise Refused(_("Only the department's head can sign off its list."))
    list(Term.objects.filter(pk=term.pk).select_for_update(no_key=True))  # wait for an import
    if digest != list_digest(term, department):
        raise Refused(_("The list changed while you were reading it. Please check it again."))
    if SignOff.objects.get_or_create(term=term, department=department, defaults={"by": by})[1]:
        record(by, gettext_noop("Signed off a roster"), f"{department} · {term}")


def may_sign_off(person: Person, department: Department) -> bool:
    return department.pk in departments_under(set(person.heads.values_list("pk", flat=True)))


def void_sign_offs(term_id: int, department_ids: Iterable[int]) -> None:
    SignOff.objects.filter(term_id=term_id, department_id__in=department_ids).delete()
