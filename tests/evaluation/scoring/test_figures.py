import json

import numpy as np
import pytest

from models_engine.scales import FIVE_GRADE, FOUR_LEVEL, MISSING, PERCENT
from surveys.campaigns.models import Campaign
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Department
from tests.evaluation.scoring.terms import (
    ALL_MODELS,
    MIXED,
    ask,
    close_with,
    everything,
    fill,
    flat_layout,
    more_teachings,
    random_term,
    result,
    run_of,
    supervise,
    use_policy,
)


def test_s1_not_applicable_is_no_answer_and_every_model_still_runs(cast):
    Campaign.objects.update(threshold=3)
    ballots = random_term(cast)
    for given in ballots.values():
        given[:, 3] = MISSING
    own = [[4, 3, 3, MISSING, 3], [4, 3, 3, MISSING, 3], [MISSING, 3, 3, MISSING, 3]]
    close_with(cast, ballots | {cast.teaching: own})
    run = run_of(cast, ALL_MODELS)
    row = result(run, cast.teaching)
    assert row.detail["item_means"] == [5, 4, 4, None]
    assert None not in (row.relative_bp, row.eda_bp, row.tier)
    assert run.analyses.get().departments.get(department=None).item_means[3] is None


def test_s2_a_teachings_score_is_the_mean_of_its_ballots(cast):
    ask(cast, flat_layout(FIVE_GRADE))
    use_policy(cast, weighting="equal")
    close_with(cast, {cast.teaching: [[MISSING, 4]] * 9 + [[0, 4]]})
    assert result(run_of(cast), cast.teaching).score == 4.8


def test_s3_everyone_can_be_excellent_whatever_their_tier(cast):
    ask(cast, flat_layout(FOUR_LEVEL))
    teachings = more_teachings(cast, 18)
    close_with(
        cast, {t: [[2, 3]] * (n % 9) + [[3, 3]] * (10 - n % 9) for n, t in enumerate(teachings)}
    )
    use_policy(cast, "Equal weights were agreed", weighting="equal")
    analysis = run_of(cast, ALL_MODELS).analyses.get()
    rows = analysis.results.filter(status="scored")
    assert (min(r.score for r in rows), max(r.score for r in rows)) == (84, 90)
    assert len({row.tier for row in rows}) > 1
    assert {analysis.grade_name(row.grade).en for row in rows} == {"Excellent"}


def test_s4_identical_ballots_give_equal_weights_one_tier_and_no_nan(cast):
    close_with(cast, dict.fromkeys(more_teachings(cast, 12), [[3] * 5] * 6))
    run = run_of(cast, ALL_MODELS)
    analysis = run.analyses.get()
    assert analysis.weights == [0.25] * 4
    assert {(r.score, r.tier) for r in analysis.results.filter(status="scored")} == {(4, 1)}
    assert json.dumps(everything(run), allow_nan=False)


def test_s9_five_percent_of_19_trims_none_and_of_20_trims_two(cast):
    use_policy(cast, trim=0.05)
    low, high = [[0] * 5], [[4] * 5]
    close_with(cast, {cast.teaching: low + high * 18, cast.colleague_teaching: low + high * 19})
    run = run_of(cast)
    rows = [result(run, t) for t in (cast.teaching, cast.colleague_teaching)]
    assert [(row.detail["trimmed"], row.score) for row in rows] == [(0, 4.79), (2, 5)]


@pytest.mark.parametrize(("fours", "excellent"), [(range(7), 1), ([0, 0, 1, 2, 3, 4, 5], 2)])
def test_s9_a_fifth_of_seven_is_one_place_and_a_tie_shares_it(cast, fours, excellent):
    use_policy(cast, quotas=[0.2])
    teachings = more_teachings(cast, 7)
    ballots = [[[3] * 5] * n + [[4] * 5] * (20 - n) for n in fours]
    close_with(cast, dict(zip(teachings, ballots, strict=True)))
    analysis = run_of(cast).analyses.get()
    assert analysis.results.filter(grade=0).count() == excellent
    told = "quota_tie" in [note["code"] for note in analysis.account["notes"]]
    assert told == (excellent == 2)


def test_s9_a_score_that_rounds_to_the_cut_off_reaches_it(cast):
    ask(cast, flat_layout(PERCENT, items=1))
    close_with(cast, {cast.teaching: [[59]] + [[60]] * 199})
    run = run_of(cast)
    row = result(run, cast.teaching)
    assert (row.exact, row.score) == (pytest.approx(59.995), 60)
    assert run.analyses.get().grade_name(row.grade).en == "Pass"


def test_s13_one_answer_does_not_move_other_teachings(cast):
    rng = np.random.default_rng(0)
    ballots = {t: rng.integers(3, 5, (30, 5)) for t in more_teachings(cast, 200)}
    close_with(cast, ballots)
    changed, given = next(iter(ballots.items()))

    def others():
        rows = run_of(cast).analyses.get().results.filter(status="scored")
        return np.array(rows.exclude(teaching=changed).order_by("teaching").values_list("exact"))

    before = others()
    given[0, 0] = 0
    fill(cast, changed, given)
    assert len(before) == 199
    assert np.abs(others() - before).max() < 0.005


def test_s14_a_supervisors_50_percent_is_blended_in_as_poor(cast):
    ask(cast, flat_layout(FOUR_LEVEL))
    use_policy(cast, rater_weights={"student": 0.5, "supervisor": 0.5})
    close_with(cast, dict.fromkeys([cast.teaching, cast.colleague_teaching], [[3, 3]] * 6))
    supervise(cast, cast.teaching, flat_layout(PERCENT), [50, 50])
    run = run_of(cast)
    row, unvisited = result(run, cast.teaching), result(run, cast.colleague_teaching)
    assert run.analyses.get().raters == ["supervisor"]
    assert row.detail["rater_scores"] == [pytest.approx(45 + 7.5 * 50 / 60)]
    assert (row.score, row.detail["rater_counts"]) == (70.63, [1])
    assert (unvisited.score, unvisited.detail["rater_shares"]) == (90, [1, 0])


def test_named_groups_are_shown_beside_the_score_each_on_its_own_questionnaire(cast):
    close_with(cast, {cast.teaching: MIXED})
    supervise(cast, cast.teaching, flat_layout(PERCENT), [90, 90], "peer")
    supervise(cast, cast.teaching, flat_layout(FIVE_GRADE), [3, 2], "peer", cast.head)
    supervise(cast, cast.teaching, flat_layout(FIVE_GRADE), [MISSING] * 2, "peer", cast.admin)
    supervise(cast, cast.teaching, flat_layout(FIVE_GRADE, 3), [4, 4, 4], "self", cast.teacher)
    run = run_of(cast)
    row = result(run, cast.teaching)
    assert run.analyses.get().raters == ["peer", "self"]
    assert (row.detail["rater_scores"], row.detail["rater_counts"]) == ([4, 5], [2, 1])
    assert row.score == 4.25


def test_supervisors_scores_are_the_label_when_there_is_no_overall_item(cast):
    ask(cast, flat_layout(FIVE_GRADE))
    ballots = random_term(cast, width=2)
    close_with(cast, ballots)
    for n, teaching in enumerate(ballots):
        supervise(cast, teaching, flat_layout(PERCENT), [60 + 3 * n, 70])
    assert run_of(cast, ALL_MODELS).analyses.get().account["training"]["target"] == "label"


def test_a_department_includes_those_under_it_and_questionnaires_stay_apart(cast):
    faculty = Department.objects.create(name="Sciences")
    Department.objects.filter(pk=cast.maths.pk).update(parent=faculty)
    lab = more_teachings(cast, 1)[0]
    given = {cast.teaching: 4, cast.colleague_teaching: 3, cast.outsider_teaching: 0}
    close_with(cast, {teaching: [[code] * 5] * 6 for teaching, code in given.items()})
    labs = Questionnaire.objects.create(name="Labs", definition=flat_layout(FOUR_LEVEL).to_data())
    fill(cast, lab, [[3, 2]] * 5, questionnaire=labs)
    lectures, laboratories = run_of(cast).analyses.order_by("questionnaire_id")
    assert {d.department: (d.teachings, d.n, d.score) for d in lectures.departments.all()} == {
        cast.maths: (2, 12, 4.5),
        faculty: (2, 12, 4.5),
        cast.arts: (1, 6, 1),
        None: (3, 18, pytest.approx(10 / 3)),
    }
    assert lectures.departments.get(department=None).grade_counts == [1, 1, 0, 0, 1]
    assert laboratories.departments.get(department=None).score == 82.5
