"""Each race is run with its guard, and again with the guard cut out of the SQL, as a control."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection

from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import AlreadyAnswered, cast_ballot
from tests.processes import seeds
from tests.processes.programs import wait_until

pytestmark = pytest.mark.django_db(transaction=True)

FIRST, SECOND = bytes([1] * 5), bytes([2] * 5)


def race(invitations, without):
    """Cast two ballots at once. On PostgreSQL, neither writes while the other can still read."""
    have_read = []
    start = threading.Barrier(2)

    def other_has_read_or_is_blocked():
        blocked = (
            "SELECT 1 FROM pg_locks WHERE NOT granted"
            " AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return len(have_read) == 2 or seeds.sql(blocked)

    def intercept(execute, sql, parameters, many, context):
        if sql.startswith("UPDATE campaigns_ballotbox") and connection.vendor == "postgresql":
            have_read.append(True)
            wait_until(other_has_read_or_is_blocked, "the other ballot")
        return execute(sql.replace(without, ""), parameters, many, context)

    def submit(invitation, answers):
        start.wait()
        try:
            with connection.execute_wrapper(intercept), suppress(AlreadyAnswered):
                cast_ballot(invitation.pk, invitation.student_id, Ballot(answers))
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(submit, invitations, [FIRST, SECOND]))


@pytest.mark.postgres
@pytest.mark.parametrize(
    ("without", "outcomes"), [("", [FIRST + SECOND]), ("FOR NO KEY UPDATE", [FIRST, SECOND])]
)
def test_only_the_lock_keeps_two_students_from_overwriting_each_other(cast, without, outcomes):
    cast.open()
    race(cast.unused_invitations()[:2], without)
    assert bytes(cast.box().answers) in outcomes


@pytest.mark.parametrize(("without", "ballots"), [("", 1), ("AND state = 'open'", 2)])
def test_only_the_conditional_update_keeps_a_double_tap_from_counting_twice(cast, without, ballots):
    cast.open()
    race(cast.unused_invitations()[:1] * 2, without)
    assert cast.box().ballots == ballots
