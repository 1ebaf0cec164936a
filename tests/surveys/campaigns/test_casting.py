import itertools
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from surveys.base.errors import Refused
from surveys.campaigns.ballot_box import (
    Ballot,
    pack_answers,
    plain_text,
    unpack_comments,
    with_answers,
    with_comments,
)
from surveys.campaigns.casting import AlreadyAnswered, NotTakingBallots, cast_ballot
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import BallotBox, Comment, Invitation

GOOD = Ballot(bytes([4, 3, 4, 2, 4]))


def at_once(calls, threads=16):
    """Each call's refusal, or None."""

    def attempt(call):
        try:
            call()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(attempt, calls))


def casting(invitation, ballot=GOOD):
    return lambda: cast_ballot(invitation.pk, invitation.student_id, ballot)


@given(st.lists(st.tuples(st.binary(min_size=3, max_size=3), st.integers(0, 4), st.text())))
def test_a_box_holds_exactly_what_went_in_whatever_the_order(ballots):
    answers, comments = b"", ""
    for codes, prompt, text in ballots:
        answers = with_answers(answers, codes)
        comments = with_comments(comments, [(prompt, text)])
    assert answers == pack_answers(codes for codes, _, _ in ballots)
    assert unpack_comments(comments) == sorted(
        (prompt, plain_text(text)) for _, prompt, text in ballots if plain_text(text)
    )


def test_a1_boxes_are_identical_whoever_came_first(cast):
    cast.open()
    ballots = [[4, 4, 4, 4, 4], [0, 1, 2, 3, 4], [3, 255, 1, 1, 2]]
    comments = ["zebra", "很好", "apple"]
    cast.vote(cast.teaching, ballots, comments)
    cast.vote(cast.colleague_teaching, ballots[::-1], comments[1:] + comments[:1])
    one, other = cast.box(), cast.box(cast.colleague_teaching)
    assert bytes(one.answers) == bytes(other.answers) == bytes(itertools.chain(*sorted(ballots)))
    assert one.comments == other.comments
    # Nothing but the box holds answers, and an invitation has no time or order of use.
    assert not Comment.objects.exists()
    assert {field.name for field in Invitation._meta.fields} == {"id", "box", "student", "state"}


@pytest.mark.postgres
def test_a1_planner_statistics_keep_no_copy_of_a_box(cast):
    cast.open()
    cast.vote(cast.teaching, [[4] * 5], ["secret"])
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE campaigns_ballotbox")
        cursor.execute("SELECT attname FROM pg_stats WHERE tablename = 'campaigns_ballotbox'")
        sampled = {name for (name,) in cursor.fetchall()}
    assert "ballots" in sampled
    assert not sampled & {"answers", "comments"}


@pytest.mark.django_db(transaction=True)
def test_b1_the_same_invitation_twice_at_once_counts_once(cast):
    cast.open()
    outcomes = at_once([casting(cast.unused_invitations()[0])] * 8)
    assert outcomes.count(None) == 1
    assert sum(isinstance(outcome, AlreadyAnswered) for outcome in outcomes) == 7
    assert (cast.box().ballots, bytes(cast.box().answers)) == (1, GOOD.answers)


@pytest.mark.django_db(transaction=True)
def test_b2_a_class_of_150_submits_at_once(cast):
    teaching = cast.add_teaching("MA200-01", cast.teacher, students=150)
    cast.open()
    draw = random.Random(1)
    ballots = [Ballot(bytes(draw.choices(range(5), k=5)), (f"note {n}",)) for n in range(150)]
    assert at_once(map(casting, cast.unused_invitations(teaching), ballots)) == [None] * 150
    box = cast.box(teaching)
    assert bytes(box.answers) == pack_answers(ballot.answers for ballot in ballots)
    assert (box.ballots, len(unpack_comments(box.comments))) == (150, 150)


@pytest.mark.django_db(transaction=True)
def test_b9_every_confirmed_ballot_is_in_the_box_when_closing_returns(cast):
    teaching = cast.add_teaching("MA200-01", cast.teacher, students=80)
    cast.open()
    closed, at_closing = threading.Event(), []

    def close():
        close_campaign(cast.campaign, cast.office)
        at_closing.append(cast.box(teaching).ballots)
        closed.set()

    calls = [casting(invitation) for invitation in cast.unused_invitations(teaching)]
    late = calls.pop()
    outcomes = at_once([*calls[:20], close, *calls[20:], lambda: closed.wait(30) and late()], 8)
    confirmed = outcomes.count(None) - 1
    assert isinstance(outcomes[-1], NotTakingBallots)
    assert at_closing == [confirmed] == [Invitation.objects.filter(state="used").count()]
    assert len(cast.box(teaching).answers) == 5 * confirmed > 0


@pytest.mark.parametrize(
    ("zone", "day", "midnight_in_utc"),
    [
        ("Asia/Shanghai", (2027, 1, 10), datetime(2027, 1, 10, 16, tzinfo=UTC)),
        ("Europe/Berlin", (2027, 3, 28), datetime(2027, 3, 28, 22, tzinfo=UTC)),
    ],
)
def test_b6_the_deadline_is_the_end_of_its_minute_in_campus_time(cast, zone, day, midnight_in_utc):
    cast.open()
    BallotBox.objects.update(
        opens_at=datetime(2027, 1, 1, tzinfo=UTC),
        closes_at=datetime(*day, 23, 59, tzinfo=ZoneInfo(zone)),
    )
    in_time, late, *_ = cast.unused_invitations()
    with time_machine.travel(midnight_in_utc.timestamp() - 30):
        casting(in_time)()
    with time_machine.travel(midnight_in_utc.timestamp() + 60), pytest.raises(NotTakingBallots):
        casting(late)()
    assert cast.box().ballots == 1
    assert late in cast.unused_invitations()


@pytest.mark.parametrize(
    "ballot",
    [
        Ballot(bytes([4, 4, 4, 4])),
        Ballot(bytes([4, 4, 4, 4, 5])),
        Ballot(bytes([255, 255, 255, 255, 4])),
        Ballot(GOOD.answers, ("a", "b", "c")),
        Ballot(GOOD.answers, ("a" * 2001,)),
    ],
)
def test_a_bad_ballot_spends_no_invitation(cast, ballot):
    cast.open()
    with pytest.raises(Refused):
        casting(cast.unused_invitations()[0], ballot)()
    assert (cast.box().ballots, len(cast.unused_invitations())) == (0, 6)
