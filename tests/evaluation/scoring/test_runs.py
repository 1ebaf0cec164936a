import re
import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evaluation.scoring import execution
from evaluation.scoring.models import Analysis, DepartmentResult, Run, TeachingResult
from evaluation.scoring.runs import is_outdated, start_run
from evaluation.scoring.voiding import restore_teaching, void_left_out_teachings, void_teaching
from models_engine.rules import ModelSettings
from models_engine.scales import PERCENT
from surveys.base.errors import Refused
from surveys.base.jobs import cancel_job, retry_job
from surveys.base.models import AuditEvent, Job
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import cast_ballot
from surveys.campaigns.lifecycle import close_campaign, reopen_campaign
from surveys.campaigns.models import Campaign
from tests.cast import Cast, work_off
from tests.evaluation.scoring.terms import (
    ALL_MODELS,
    MIXED,
    QUICK,
    close_with,
    everything,
    fill,
    finish,
    flat_layout,
    more_teachings,
    random_term,
    result,
    run_of,
    supervise,
    use_policy,
)


def test_a_run_stores_scores_and_leads_to_the_dashboard(cast):
    cast.open()
    cast.vote(cast.teaching, MIXED)
    cast.vote(cast.colleague_teaching, MIXED[:4])
    close_campaign(cast.campaign, cast.office)
    run = run_of(cast)
    scored, withheld = result(run, cast.teaching), result(run, cast.colleague_teaching)
    assert (scored.status, scored.n, scored.invited, scored.score) == ("scored", 6, 6, 4.25)
    assert scored.detail["item_means"] == pytest.approx([4, 13 / 3, 11 / 3, 5])
    assert scored.detail["overall"] == 4
    assert (withheld.status, withheld.n, withheld.score) == ("withheld", 4, None)
    assert withheld.detail == {}
    assert run.finished_at
    assert run.job.outcome == {"url": reverse("dashboard", args=[run.pk])}


def test_an_open_campaign_cannot_run_and_a_run_one_cannot_reopen(cast):
    cast.open()
    with pytest.raises(Refused, match="Close the campaign"):
        start_run(cast.campaign, cast.office)
    close_campaign(cast.campaign, cast.office)
    start_run(cast.campaign, cast.office)
    with pytest.raises(Refused, match="cannot reopen"):
        reopen_campaign(cast.campaign, cast.campaign.closes_at, cast.office)


def test_a_campaign_where_everything_is_withheld_or_voided_still_finishes(cast):
    close_with(cast, {cast.teaching: MIXED[:2]})
    run = run_of(cast, ALL_MODELS)
    assert [r.status for r in run.analyses.get().results.all()] == ["withheld"] * 3
    for box in cast.campaign.boxes.all():
        void_teaching(cast.campaign, box.teaching, "Wrong list", cast.office)
    run = run_of(cast, ALL_MODELS)
    assert [r.status for r in run.analyses.get().results.all()] == ["voided"] * 3
    assert not DepartmentResult.objects.exists()


def test_a3_a_withheld_or_voided_teaching_enters_no_figure(cast):
    lone = cast.add_teaching("MA102-01", cast.teacher)
    ballots = {**random_term(cast), cast.teaching: MIXED, cast.colleague_teaching: MIXED}
    close_with(cast, ballots | {lone: [[0, 0, 0, 0, 0]]})
    void_teaching(cast.campaign, cast.colleague_teaching, "Wrong teacher", cast.office)
    before = everything(run_of(cast, ALL_MODELS))
    fill(cast, lone, [[4, 3, 4, 3, 4]])
    fill(cast, cast.colleague_teaching, [[0, 1, 0, 1, 0]] * 6)
    for teaching in (lone, cast.colleague_teaching):
        supervise(cast, teaching, flat_layout(PERCENT), [10, 20])
    assert everything(run_of(cast, ALL_MODELS)) == before


def test_the_answers_of_withheld_and_voided_teachings_are_never_loaded(cast, monkeypatch):
    close_with(
        cast,
        {cast.teaching: MIXED, cast.colleague_teaching: MIXED[:4], cast.outsider_teaching: MIXED},
    )
    void_teaching(cast.campaign, cast.outsider_teaching, "Wrong teacher", cast.office)
    studies, score_study = [], execution.score_study
    monkeypatch.setattr(
        execution, "score_study", lambda s, *rest: studies.append(s) or score_study(s, *rest)
    )
    run_of(cast)
    assert [len(study.answers) for study in studies] == [6]


def test_the_same_ballots_policy_and_seed_give_the_same_results(cast):
    close_with(cast, random_term(cast))
    first, again, other = (run_of(cast, ModelSettings(seed=seed)) for seed in (7, 7, 8))
    assert first.analyses.get().results.filter(relative_bp__isnull=False, tier__gt=0).count() == 12
    assert everything(first) == everything(again) != everything(other)


def test_the_account_keeps_no_digits_that_could_spell_out_a_ballot(cast):
    close_with(cast, random_term(cast))
    account = run_of(cast, ALL_MODELS).analyses.get().account
    cells = [
        cell for cell in (*account["som"]["neurons"], *account["som"]["tiers"]) if cell["count"]
    ]
    assert all(cell["score"] == round(cell["score"], 2) for cell in cells)
    figures = str([account[key] for key in ("validation", "networks", "reliability")])
    assert "rmse" in figures and not re.search(r"\.\d{6}", figures)


def test_two_presses_make_one_run(cast):
    close_with(cast, {cast.teaching: MIXED})
    first = start_run(cast.campaign, cast.office, QUICK, after=0)
    assert start_run(cast.campaign, cast.office, QUICK) == first
    with pytest.raises(Refused, match="under way"):
        start_run(cast.campaign, cast.office, ModelSettings(seed=1))
    finish(first)
    assert start_run(cast.campaign, cast.office, QUICK, after=0) == first
    assert start_run(cast.campaign, cast.office, QUICK, after=1).number == 2


def test_a_run_keeps_the_rules_and_voidings_of_the_moment_it_started(cast):
    close_with(cast, {cast.teaching: MIXED, cast.colleague_teaching: MIXED})
    first = start_run(cast.campaign, cast.office, QUICK)
    assert not is_outdated(first)
    void_teaching(cast.campaign, cast.colleague_teaching, "Wrong teacher", cast.office)
    use_policy(cast, "The senate decided", threshold=7)
    finish(first)
    assert [result(first, t).score for t in (cast.teaching, cast.colleague_teaching)] == [4.25] * 2
    assert (first.policy_change, is_outdated(first)) == ("", True)
    second = run_of(cast)
    assert (second.policy_change, is_outdated(second)) == ("The senate decided", False)
    assert result(second, cast.teaching).status == "withheld"
    assert result(second, cast.colleague_teaching).detail == {"void_reason": "Wrong teacher"}


def test_voiding_needs_a_reason_is_audited_and_can_be_undone(cast):
    close_with(cast, {cast.teaching: MIXED})
    with pytest.raises(Refused, match="reason"):
        void_teaching(cast.campaign, cast.teaching, " ", cast.office)
    with pytest.raises(Refused, match="your own"):
        void_teaching(cast.campaign, cast.teaching, "I dislike it", cast.teacher)
    void_teaching(cast.campaign, cast.teaching, "Wrong teacher", cast.office)
    with pytest.raises(Refused, match="already"):
        void_teaching(cast.campaign, cast.teaching, "Again", cast.office)
    restore_teaching(cast.campaign, cast.teaching, "It was right", cast.office)
    assert result(run_of(cast), cast.teaching).score == 4.25
    events = AuditEvent.objects.filter(person=cast.teacher).order_by("pk")
    assert [event.reason for event in events] == ["Wrong teacher", "It was right"]


def test_a_teaching_left_out_after_opening_is_voided_until_it_is_put_back(cast):
    close_with(cast, {cast.teaching: MIXED})
    for left_out, voided in ((True, [cast.teaching.pk]), (False, [])):
        cast.teaching.left_out = left_out
        cast.teaching.save()
        void_left_out_teachings(cast.campaign)
        assert [voiding.teaching_id for voiding in cast.campaign.voidings.all()] == voided


def test_a_run_cancelled_half_way_stores_nothing(cast, monkeypatch):
    close_with(cast, {cast.teaching: MIXED})
    run, load_study = start_run(cast.campaign, cast.office), execution.load_study
    monkeypatch.setattr(execution, "load_study", lambda *a: cancel_job(run.job) and load_study(*a))
    work_off()
    run.refresh_from_db()
    assert (run.job.state, run.finished_at, Analysis.objects.count()) == ("cancelled", None, 0)


def test_a_run_that_fails_while_storing_leaves_nothing_and_can_be_retried(cast, monkeypatch):
    close_with(cast, {cast.teaching: MIXED})
    run = start_run(cast.campaign, cast.office, QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(DepartmentResult.objects, "bulk_create", None)
        work_off()
    assert (Job.objects.get(run=run).state, TeachingResult.objects.count()) == ("failed", 0)
    retry_job(run.job)
    assert result(finish(run), cast.teaching).score == 4.25


def test_a_later_run_can_reuse_trained_models(cast):
    close_with(cast, random_term(cast))
    with pytest.raises(Refused, match="no trained models"):
        start_run(cast.campaign, cast.office, reuses=run_of(cast))
    first = run_of(cast, ALL_MODELS)
    second = run_of(cast, ModelSettings(seed=5), reuses=first)
    old, new = (
        list(run.analyses.get().results.order_by("teaching").values_list("eda_bp", "tier"))
        for run in (first, second)
    )
    assert old == new
    assert "trained_reused" in [note["code"] for note in second.analyses.get().account["notes"]]


def test_queries_do_not_grow_with_the_teachings(cast):
    close_with(cast, {cast.teaching: MIXED})

    def queries():
        start_run(cast.campaign, cast.office, QUICK)
        with CaptureQueriesContext(connection) as seen:
            work_off()
        return sum('"base_' not in query["sql"] for query in seen)

    few = queries()
    for teaching in more_teachings(cast, 30):
        fill(cast, teaching, MIXED)
    assert queries() == few


def together(*actions):
    def act(action):
        try:
            barrier.wait()
            action()
        finally:
            connection.close()

    barrier = threading.Barrier(len(actions))
    threads = [threading.Thread(target=act, args=[action]) for action in actions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def test_b9_every_confirmed_ballot_is_in_the_one_run_of_two_presses(transactional_db):
    cast = Cast()
    large = cast.add_teaching("MA200-01", cast.teacher, students=60)
    cast.open()
    cast.vote(large, MIXED)
    invitations, confirmed, going = cast.unused_invitations(large), [], threading.Event()

    def submit(share):
        for invitation in share:
            try:
                cast_ballot(invitation.pk, invitation.student_id, Ballot(bytes([0] * 5)))
                confirmed.append(invitation)
            except Refused:
                pass
            going.set()

    def close():
        going.wait(10)
        close_campaign(Campaign.objects.get(), cast.office)

    def press():
        start_run(Campaign.objects.get(), cast.office, QUICK)

    together(lambda: submit(invitations[::2]), lambda: submit(invitations[1::2]), close)
    together(press, press)
    row = result(finish(Run.objects.get()), large)
    assert confirmed
    assert (row.n, row.detail["distribution"][0][0]) == (6 + len(confirmed), len(confirmed))
