"""Deactivating and erasing people. Their rows stay, so no ballot count or result changes."""

import secrets

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Mail, StoredFile
from surveys.roster.models import Person, Term
from surveys.roster.people.guard import lock_for_change

REFRESH_INVITATIONS = "refresh-invitations"


def _refresh_invitations(person: Person) -> None:
    if person.enrolments.exists():
        title = gettext_noop("Bring invitations up to date")
        start_job(REFRESH_INVITATIONS, title, {"student": person.pk})


def _shut_out(actor: Person, person: Person) -> Person:
    person = lock_for_change(actor, person, guarded=True)
    # Only an administrator can shut one out, so this also keeps the last of them in.
    if person == actor:
        raise Refused(_("You cannot deactivate or erase yourself. Ask an administrator."))
    person.is_active = False
    person.sessions_ended += 1  # or reactivating would revive them
    person.save()
    person.sign_in_tokens.all().delete()
    person.api_tokens.all().delete()
    _refresh_invitations(person)
    return person


@transaction.atomic
def deactivate_person(actor: Person, person: Person) -> None:
    record(actor, gettext_noop("Deactivated a person"), person=_shut_out(actor, person))


@transaction.atomic
def reactivate_person(actor: Person, person: Person) -> None:
    person = lock_for_change(actor, person, guarded=True)
    person.is_active = True
    person.save()
    _refresh_invitations(person)
    record(actor, gettext_noop("Reactivated a person"), person=person)


def _check_not_in_open_campaign(person: Person) -> None:
    """The next roster import would bring the person back as a new one, to rate or be rated twice.

    Withdrawn invitations count like used ones, so that the refusal does not say who has answered.
    """
    could_reopen = Q(campaigns__state="closed", campaigns__answers_seen=False)
    terms = Term.objects.filter(
        Q(campaigns__state="open") | could_reopen, campaigns__fingerprint=None
    )
    ties = (
        person.enrolments.filter(section__term__in=terms),
        person.teachings.filter(section__term__in=terms),
        person.invitations.filter(box__campaign__term__in=terms),
        person.withdrawals.filter(box__campaign__term__in=terms),
    )
    if any(rows.exists() for rows in ties):
        raise Refused(
            _(
                "A campaign is open in this person's term, or could reopen. "
                "Deactivate them now, and erase them once it has been scored."
            )
        )


@transaction.atomic
def erase_person(actor: Person, person: Person) -> None:
    person = _shut_out(actor, person)
    _check_not_in_open_campaign(person)
    if person.email:
        Mail.objects.filter(to=person.email).delete()
    StoredFile.objects.filter(owner=person).only("pk").delete()
    person.number = f"erased-{secrets.token_hex(8)}"  # IDs must stay unique
    person.name = person.email = person.home_class = person.language = ""
    person.set_unusable_password()
    person.is_observer = person.is_head = person.is_office = person.is_admin = False
    person.is_erased = True
    person.save()
    person.heads.clear()
    record(actor, gettext_noop("Erased a person"), person=person)
