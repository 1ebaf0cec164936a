from threading import Barrier

import pytest

from surveys.roster.models import Person
from surveys.roster.people.editing import set_roles
from surveys.roster.people.leaving import deactivate_person
from surveys.roster.sign_in import codes
from surveys.roster.sign_in.first_admin import create_first_admin, first_admin_link
from surveys.roster.sign_in.links import one_time_link, redeem_link
from surveys.roster.sign_in.passwords import GUESSES
from tests.cast import make_person
from tests.races import successes

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.parametrize(("guarded", "winners"), [(True, 1), (False, 4)])
def test_a_code_lets_in_one_of_those_who_found_it_unused(monkeypatch, guarded, winners):
    code = codes.make_code(make_person("office", is_office=True), make_person("S1")).slips[0].code
    all_found_it, spend = Barrier(4), codes.spend

    def spend_together(token):
        all_found_it.wait(10)
        return spend(token) or not guarded

    monkeypatch.setattr(codes, "spend", spend_together)
    assert successes(lambda n: codes.redeem_code("S1", code), 4) == winners


def test_a_link_lets_one_in():
    secret = one_time_link(make_person("S1").number).split("/")[-2]
    assert successes(lambda n: redeem_link(secret), 6) == 1


def test_parallel_guesses_cannot_pass_the_limit():
    assert successes(lambda n: GUESSES.admits("S1"), 14) == 10


def test_two_first_links_make_one_administrator():
    secrets = [first_admin_link().split("/")[-2] for _ in range(2)]

    def set_up(n):
        return create_first_admin(secrets[n], f"A{n}", "Made-up", "", "river under ice")

    assert successes(set_up, 2) == Person.objects.count() == 1


@pytest.mark.parametrize(
    "remove",
    [
        lambda me, other: set_roles(me, me, []),
        lambda me, other: set_roles(me, other, []),
        lambda me, other: deactivate_person(me, other) is None,
    ],
    ids=["resign", "demote", "deactivate"],
)
def test_two_administrators_cannot_both_go(remove):
    admins = [make_person(f"A{n}", is_admin=True) for n in range(2)]
    assert successes(lambda n: remove(admins[n], admins[1 - n]), 2) == 1
    assert Person.objects.filter(is_admin=True, is_active=True).count() == 1
