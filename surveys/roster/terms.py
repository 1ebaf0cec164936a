"""Adding, renaming and deleting terms."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.roster.importing.stored import find_term
from surveys.roster.models import Person, Section, Teaching, Term
from surveys.roster.turns import take_turn
from surveys.roster.usage import unused

DELETE_TERM = "delete-term"


@transaction.atomic
def save_term(term: Term, name: str, by: Person) -> None:
    take_turn()
    if find_term(name) not in (None, term):
        raise Refused(_("There is already a term with this name."))
    action = gettext_noop("Renamed a term") if term.pk else gettext_noop("Added a term")
    term.name = name
    term.save()
    record(by, action, name)


def check_term_is_unused(term: Term) -> None:
    """Its own sections do not count, since they go with it."""
    teachings = Teaching.objects.filter(section__term=term)
    is_free = unused(Term.objects.filter(pk=term.pk), besides=Section).exists()
    if not is_free or unused(teachings).count() != teachings.count():
        raise Refused(_("A term that has a campaign cannot be deleted."))


def start_deleting_term(term: Term, by: Person) -> Job:
    title = gettext_noop("Delete %(name)s")
    return start_job(DELETE_TERM, title, {"term": term.pk}, by, names={"name": term})


def delete_in_job(attempt: Attempt) -> None:
    with attempt.finishing() as outcome:
        for term in Term.objects.filter(pk=attempt.job.payload["term"]):
            delete_term(term, attempt.job.owner)
        outcome["url"] = reverse("terms")


@transaction.atomic
def delete_term(term: Term, by: Person | None) -> None:
    """Delete a term with its roster, as after importing the wrong file. People stay."""
    this = Term.objects.filter(pk=term.pk)
    take_turn()
    if not this.select_for_update():
        return
    check_term_is_unused(term)
    term.sections.exclude(merged_into=None).update(merged_into=None)
    term.sections.all().delete()
    record(by, gettext_noop("Deleted a term"), term.name)
    this.delete()
