import threading
import time
from datetime import timedelta

import pytest
import time_machine
from django.db import connection, transaction
from django.db.models import QuerySet
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from surveys.base.errors import Refused
from surveys.campaigns.assignments import assign_teachings, withdraw_assignment
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import NotTakingBallots
from surveys.campaigns.lifecycle import close_campaign
from surveys.campaigns.models import Assignment
from surveys.campaigns.named_ratings import give_rating, ratings_left
from surveys.campaigns.rosters.corrections import remove_teacher
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Teaching
from tests.cast import LAYOUT, Cast, make_person
from tests.surveys.campaigns.student.test_views import fields_of

TOP = f"{LAYOUT.scale.points[4]:g}"
ANSWERS = {f"q{n}": TOP for n in range(5)} | {"c0": "Clear <b>slides</b>"}
BALLOT = Ballot(bytes([4] * 5), ())


def ask(cast, *groups):
    for group in groups:
        cast.campaign.choices.create(group=group, questionnaire=cast.questionnaire)


def observed(cast):
    ask(cast, "supervisor")
    teachings = cast.teacher.teachings.all()
    assign_teachings(cast.campaign, cast.observer, "supervisor", teachings, cast.office)
    cast.open()
    return reverse("observe", args=[cast.box().pk])


def test_a_department_is_assigned_at_once_without_the_raters_own(cast, client_of):
    office, page = client_of(cast.office), reverse("campaign-assign", args=[cast.campaign.pk])
    for _ in range(2):
        office.post(
            f"{page}?department={cast.maths.pk}", {"rater": "TEACHER", "group": "peer", "all": 1}
        )
    assert [a.teaching for a in cast.teacher.assignments.all()] == [cast.colleague_teaching]
    cast.teacher.refresh_from_db()
    assert cast.teacher.is_observer


@pytest.mark.parametrize(
    ("rater", "message"),
    [
        ("teacher", "not this person&#x27;s own"),
        ("张伟", "one of their IDs: t1, t2"),
        ("nobody", "No member of staff"),
        ("MA101-02-s0", "Choose a member of staff"),
    ],
)
def test_the_wrong_rater_is_refused(cast, client_of, rater, message):
    for number in ("t1", "t2"):
        make_person(number, name="张伟", is_teacher=True)
    page = reverse("campaign-assign", args=[cast.campaign.pk])
    form = {"rater": rater, "group": "peer", "teaching": cast.teaching.pk}
    assert message in client_of(cast.office).post(page, form).text
    assert not Assignment.objects.exists()


def test_a_group_that_was_not_asked_at_opening_can_be_given_a_questionnaire_once(cast, client_of):
    cast.open()
    visits = (cast.campaign, cast.observer, "peer", Teaching.objects.all(), cast.office)
    with pytest.raises(Refused, match="no questionnaire"):
        assign_teachings(*visits)
    visit = Questionnaire.objects.create(name="Visit", definition=LAYOUT.to_data())
    office, page = client_of(cast.office), f"/campaigns/{cast.campaign.pk}/questionnaires/"
    assert office.post(page, {"peer": visit.pk}).status_code == 302
    assert "were fixed" in office.post(page, {"peer": cast.questionnaire.pk}).text
    assign_teachings(*visits)
    give_rating(cast.observer, cast.box().pk, BALLOT)
    assert cast.teaching.assignments.get().questionnaire == visit
    assert cast.campaign.choices.count() == 2


def test_a_named_rating_is_given_once_and_only_its_rater_sees_it(cast, client_of):
    form, observer = observed(cast), client_of(cast.observer)
    assert form in observer.get(reverse("my-assignments")).text
    found = [form in observer.get("/observe/", {"q": word}).text for word in ("ma101", "ar101")]
    assert found == [True, False]
    assert "not anonymous" in observer.get(form).text
    incomplete = observer.post(form, ANSWERS | {"q2": ""})
    assert (incomplete.status_code, incomplete.text.count(" checked")) == (422, 4)
    observer.post(form, ANSWERS)
    assert "already answered" in observer.post(form, ANSWERS | {"c0": "No"}, follow=True).text
    given = Assignment.objects.get()
    assert (bytes(given.answers), given.comments) == (BALLOT.answers, [ANSWERS["c0"], ""])
    assert (cast.box().ballots, ratings_left(cast.campaign)) == (0, [])
    assert "Clear &lt;b&gt;slides" in observer.get(form).text
    for other in (cast.teacher, cast.colleague, cast.office, cast.head, cast.student):
        assert client_of(other).get(form).status_code == 404
        assert client_of(other).post(form, ANSWERS).status_code == 404
    listing = client_of(cast.office).get(reverse("campaign-observers", args=[cast.campaign.pk]))
    assert "given of 1 assigned" in listing.text
    assert "slides" not in listing.text
    with pytest.raises(Refused, match="so it stays"):
        withdraw_assignment(given, cast.office)


def test_b3_a_named_raters_answers_outlive_the_sign_in(cast):
    form, client = observed(cast), Client(enforce_csrf_checks=True)
    client.force_login(cast.observer)
    filled = fields_of(client.get(form)) | ANSWERS
    del client.cookies["sessionid"]
    assert client.get(form).url.startswith("/sign-in/")
    kept = fields_of(client.post(form, filled))
    client.force_login(cast.observer)
    client.cookies["csrftoken"] = "x" * 32  # as signing in does
    checked = fields_of(client.post(form, kept))
    assert Assignment.objects.get().submitted_at is None
    client.post(form, checked)
    assert Assignment.objects.get().comments == [ANSWERS["c0"], ""]


def test_a_withdrawn_assignment_cannot_be_rated(cast, client_of):
    form, observer = observed(cast), client_of(cast.observer)
    filled = fields_of(observer.get(form)) | ANSWERS
    ids = [cast.campaign.pk, Assignment.objects.get().pk]
    client_of(cast.office).post(reverse("campaign-unassign", args=ids))
    assert observer.get(form).status_code == 404
    assert "not on your list" in observer.post(form, filled, follow=True).text
    assert not Assignment.objects.exists()


def test_a_teacher_rates_only_their_own_teaching(cast, client_of):
    ask(cast, "self")
    cast.open()
    form = reverse("observe", args=[cast.box().pk])
    assert client_of(cast.colleague).post(form, ANSWERS).status_code == 404
    client_of(cast.teacher).post(form, ANSWERS)
    assert list(Assignment.objects.values_list("rater", "group")) == [(cast.teacher.pk, "self")]
    assert {rater for rater, _ in ratings_left(cast.campaign)} == {
        cast.colleague.pk,
        cast.outsider.pk,
    }


def test_a_late_rating_is_refused_and_its_answers_are_handed_back(cast, client_of):
    form = observed(cast)
    with time_machine.travel(timezone.now() + timedelta(days=8)), pytest.raises(NotTakingBallots):
        give_rating(cast.observer, cast.box().pk, BALLOT)
    close_campaign(cast.campaign, cast.office)
    late = client_of(cast.observer).post(form, ANSWERS)
    assert (late.status_code, late.text.count(" checked")) == (422, 5)
    assert Assignment.objects.get().submitted_at is None


def is_waiting():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_locks WHERE NOT granted"
            " AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        )
        return cursor.fetchone()[0]


def rating_thread(rater, box_id, refusals):
    def rate():
        try:
            give_rating(rater, box_id, BALLOT)
        except NotTakingBallots as refusal:
            refusals.append(refusal)
        finally:
            connection.close()

    return threading.Thread(target=rate)


def start_and_let_block(thread):
    thread.start()
    while thread.is_alive() and not is_waiting():
        time.sleep(0.01)


@pytest.mark.postgres
def test_a_rating_and_the_removal_of_its_teacher_do_not_deadlock(transactional_db):
    cast, refusals = Cast(), []
    observed(cast)
    rater = rating_thread(cast.observer, cast.box().pk, refusals)
    with transaction.atomic():
        Assignment.objects.all().delete()  # the removal's first step
        start_and_let_block(rater)
        remove_teacher(cast.teaching, cast.office)
    rater.join()
    assert len(refusals) == 1


@pytest.mark.postgres
@pytest.mark.parametrize("is_guarded", [True, False])
def test_a_rating_that_races_closing_gets_in_only_without_the_lock(
    transactional_db, monkeypatch, is_guarded
):
    cast = Cast()
    observed(cast)
    refusals = []
    monkeypatch.setattr("surveys.campaigns.lifecycle.scrub_soon", lambda: None)
    rater = rating_thread(cast.observer, cast.box().pk, refusals)
    with transaction.atomic():
        close_campaign(cast.campaign, cast.office)
        if not is_guarded:
            monkeypatch.setattr(QuerySet, "select_for_update", lambda self, **options: self)
        start_and_let_block(rater)
    rater.join()
    assert len(refusals) == is_guarded
    assert Assignment.objects.filter(submitted_at=None).exists() == is_guarded
