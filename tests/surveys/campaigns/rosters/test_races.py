from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import pytest

from surveys.campaigns.rosters import imports
from surveys.roster.models import Department, Enrolment, Person, Term
from surveys.roster.terms import save_term
from surveys.roster.turns import take_turn
from tests.cast import make_person
from tests.races import successes
from tests.rosters import HEADER, ROWS, load

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def planning_together(monkeypatch):
    """Two imports that are not kept apart both plan before either stores anything."""
    both_planned, apply_plan = Barrier(2), imports.apply_plan

    def apply_together(plan, term):
        with suppress(BrokenBarrierError):
            both_planned.wait(0.3 if imports.take_turn is take_turn else 10)
        apply_plan(plan, term)

    monkeypatch.setattr(imports, "apply_plan", apply_together)


@pytest.mark.parametrize(
    ("names", "terms"), [(("2026-2027-1", "2026-2027学年第一学期"), 1), (("Spring", "Autumn"), 2)]
)
def test_imports_at_once_both_succeed_and_double_nothing(planning_together, names, terms):
    assert successes(lambda n: load(HEADER, *ROWS, term=names[n]), 2) == 2
    counts = [model.objects.count() for model in (Term, Department, Person, Enrolment)]
    assert counts == [terms, 2, 6, 4 * terms]


@pytest.mark.postgres
def test_without_turns_one_of_two_imports_fails(planning_together, monkeypatch):
    monkeypatch.setattr(imports, "take_turn", lambda: None)
    assert successes(lambda n: load(HEADER, *ROWS, term=f"Term {n}"), 2) == 1


def test_a_double_click_adds_one_term():
    by = make_person("office", is_office=True)
    assert successes(lambda n: save_term(Term(), "Spring", by) is None, 4) == 1
