"""Adding, renaming and deleting terms."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.roster.importing.stored import find_term
from surveys.roster.models import Person, Teaching, Term
from surveys.roster.turns import take_turn
from surveys.roster.usage import unused


@transaction.atomic
def save_term(term: Term, name: str, by: Person) -> None:
    take_turn()
    if find_term(name) not in (None, term):
        raise Refused(_("There is already a term with this name."))
    action = gettext_noop("Renamed a term") if term.pk else gettext_noop("Added a term")
    term.name = name
    term.save()
    record(by, action, name)


@transaction.atomic
def delete_term(term: Term, by: Person) -> None:
    """Delete a term with its roster, as after importing the wrong file. People stay."""
    this = Term.objects.filter(pk=term.pk)
    take_turn()
    list(this.select_for_update())
    refusal = Refused(_("A term that has a campaign cannot be deleted."))
    teachings = Teaching.objects.filter(section__term=term)
    if unused(teachings).count() != teachings.count():
        raise refusal
    term.sections.update(merged_into=None)
    term.sections.all().delete()
    if not unused(this).exists():
        raise refusal
    record(by, gettext_noop("Deleted a term"), term.name)
    this.delete()
