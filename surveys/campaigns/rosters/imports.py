"""Importing a roster, so that open campaigns follow it."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.campaigns.invitations import changing_roster
from surveys.campaigns.models import Assignment
from surveys.campaigns.rosters.own_teaching import keeping_own_teachings
from surveys.roster.importing import Mode, Plan, Roster, plan_import
from surveys.roster.importing.applying import apply_plan
from surveys.roster.importing.checks import LONGEST_TERM
from surveys.roster.importing.stored import find_term
from surveys.roster.models import Person, Term
from surveys.roster.turns import take_turn


def refuse_without_term(roster: Roster) -> None:
    if not roster.term:
        roster.problems.refuse_if_any()
        raise Refused(_("The file does not say which term it is for. Name the term."))


def import_roster(roster: Roster, mode: Mode = Mode.ADD, by: Person | None = None) -> Plan:
    """Store all of a roster or, raising `ProblemsFound` or `Refused`, none of it."""
    refuse_without_term(roster)
    try:
        with transaction.atomic():
            take_turn()
            term = find_term(roster.term) or Term.objects.create(name=roster.term[:LONGEST_TERM])
            with changing_roster(term.pk), keeping_own_teachings(term.pk, by):
                plan = plan_import(roster, mode)
                plan.problems.refuse_if_any()
                dropped = [teaching.pk for _section, teaching in plan.dropped_teachings]
                Assignment.objects.filter(teaching__in=dropped, submitted_at=None).delete()
                apply_plan(plan, term)
            record(by, gettext_noop("Imported a roster"), term.name)
    except IntegrityError as error:
        raise Refused(
            _("Someone else added the same people or term just now. Nothing was stored: try again.")
        ) from error
    return plan
