"""Who may change whom."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.roster.models import Person
from surveys.roster.turns import take_turn


def people_visible_to(viewer: Person) -> QuerySet[Person]:
    return Person.objects.all() if viewer.runs_the_site else Person.objects.none()


def may_take_over(actor: Person, person: Person) -> bool:
    """Whether the actor may do what decides who signs in as the person."""
    return actor.is_admin or (actor.is_office and not person.runs_the_site)


def check_manages_people(actor: Person) -> None:
    if not (actor.is_active and actor.runs_the_site):
        raise Refused(_("Only the evaluation office and administrators can do this."))


def check_may_take_over(actor: Person, person: Person) -> None:
    if not may_take_over(actor, person):
        raise Refused(_("Only an administrator can do this for office staff and administrators."))


def lock_for_change(actor: Person, person: Person, *, guarded: bool = False) -> Person:
    """The person's current row, locked. `guarded` changes need `may_take_over`.

    Without turns, two administrators could each remove the other at once, and a running import
    could give an address to someone who has just been promoted or erased.
    """
    take_turn()
    person = Person.objects.select_for_update(no_key=True).get(pk=person.pk)
    actor.refresh_from_db(fields=["is_active", "is_office", "is_admin"])
    check_manages_people(actor)
    if guarded:
        check_may_take_over(actor, person)
    if person.is_erased:
        raise Refused(_("This person has been erased."))
    return person


def check_not_last_admin(person: Person) -> None:
    others = Person.objects.filter(is_admin=True, is_active=True).exclude(pk=person.pk)
    if person.is_admin and person.is_active and not others.exists():
        raise Refused(_("This is the last administrator. Make someone else one first."))
