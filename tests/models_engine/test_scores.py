from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from models_engine import (
    Indicator,
    RaterGroup,
    Rules,
    Study,
    convert_score,
    entropy_weights,
    grade_of,
    round_half_up,
    round_to_total,
    score_rating,
    score_study,
)
from models_engine.scales import FIVE_GRADE, FOUR_LEVEL, MEASURED, MISSING, PERCENT
from tests.models_engine.studies import NA, codes, flat, quick, study_of, term, unanimous


def test_s1_not_applicable_is_not_a_zero():
    assert quick(study_of([[5, 5, NA]] * 5)).subjects.score[0] == 5
    assert quick(study_of([[5, 5], [5, 5], [NA, 5]]), threshold=3).subjects.item_means[0, 0] == 5


def test_s1_an_item_that_nobody_answered_has_no_data_and_every_model_runs():
    study = term()
    study.answers[:, 2] = MISSING
    result = score_study(study)
    assert {row[2] for row in result.subjects.columns()["item_means"]} == {None}
    assert result.account["skipped"] == {}
    assert result.account["networks"]["eda_bp"]["importance"]["Q3"] is None
    assert result.account["som"]["tiers"][0]["sample"]["Q3"] is None
    assert "unanswered_items" in codes(result)


def test_s2_a_score_is_the_mean_of_ballots_not_of_items():
    subjects = quick(study_of([[1, 5]] + [[NA, 5]] * 9), weighting="equal").subjects
    assert subjects.score[0] == 4.8
    rest = 4.8 - 51 / 11
    assert subjects.contributions[0] == approx([(1 + rest) / 11, (5 + rest) * 10 / 11])
    assert subjects.distribution[0].tolist() == [[1, 0, 0, 0, 0], [0, 0, 0, 0, 10]]


def test_s3_a_tier_is_relative_but_a_grade_is_absolute():
    teachings = ([[75, 75]] * k + [[90, 90]] * (30 - k) for k in range(13))
    result = score_study(study_of(*teachings, scale=FOUR_LEVEL))
    assert (result.subjects.score.min(), result.subjects.score.max()) == (84, 90)
    assert set(result.subjects.grade) == {0}
    assert sorted(result.subjects.tier) == list(result.subjects.tier)
    assert [tier["grade"] for tier in result.account["som"]["tiers"]] == [0] * 5


def test_s4_identical_ballots_give_equal_weights_and_one_tier():
    result = score_study(study_of(*[[[4, 4, 4]] * 6] * 12))
    assert result.weights == approx([1 / 3] * 3)
    assert set(result.subjects.tier) == set(result.subjects.rank) == {1}
    assert (result.subjects.low < 4).all()
    assert result.account["skipped"]["relative_bp"]["code"] == "constant_target"


def test_a_reverse_scored_item_is_turned():
    tree = (Indicator("clear"), Indicator("boring", reverse=True))
    assert quick(study_of([[5, 2]] * 5, indicators=tree)).subjects.score[0] == 4.5
    assert quick(Study(FIVE_GRADE, tree, np.array([[5, 1.5]]))).subjects.score[0] == 4.75


def test_s9_five_percent_of_nineteen_ballots_trims_none():
    subjects = quick(study_of([[1]] + [[4]] * 18, [[1], [5]] + [[4]] * 18), trim=0.05).subjects
    assert subjects.trimmed.tolist() == [0, 2]
    assert subjects.score.tolist() == [3.84, 4]


def test_a_trimmed_score_has_a_winsorised_variance():
    values = [0, 60, 70, 70, 80, 80, 80, 90, 95, 100]
    subjects = quick(study_of([[v] for v in values], scale=PERCENT), trim=0.1).subjects
    winsorised = np.clip(values, 60, 95)
    assert subjects.exact[0] == approx(np.mean(values[1:-1]))
    assert subjects.se[0] == approx(np.sqrt(winsorised.var() * 10 / (8 * 7)))


def test_one_answer_ballots_are_counted_and_only_excluded_by_policy():
    study = study_of([[5, 5]] * 5 + [[2, 4]] * 5, [[5, 5]] * 6 + [[2, 4]] * 4)
    assert quick(study).subjects.one_answer.tolist() == [5, 6]
    assert quick(study).subjects.score.tolist() == [4, 4.2]
    result = quick(study, exclude_one_answer=True)
    assert result.subjects.excluded.tolist() == [5, 0]
    assert result.subjects.score.tolist() == [3, 4.2]
    assert result.subjects.working[0].tolist() == [4, -1, 0, 0, 0, 0]
    assert "exclusion_skipped" in codes(result)


def test_a_low_response_rate_is_flagged_and_may_cost_the_grade():
    study = unanimous(4, 5, 3, invited=np.array([10, 11, 0]))
    flagged = quick(study).subjects
    assert flagged.low_response.tolist() == [False, True, False]
    assert flagged.grade.tolist() == [1, 0, 2]
    strict = quick(study, low_response="ungraded").subjects.columns()
    assert strict["score"] == [4, 5, 3]
    assert (strict["grade"], strict["rank"]) == ([1, None, 2], [1, None, 2])


def test_s9_a_score_is_graded_as_shown():
    assert (round_half_up(59.995), round_half_up(52.495), round_half_up(2.675)) == (60, 52.5, 2.68)
    assert (grade_of(59.995, PERCENT.cutoffs), grade_of(59.9949, PERCENT.cutoffs)) == (3, 4)
    assert grade_of(52.495, FOUR_LEVEL.cutoffs) == 2
    assert round_to_total([4 / 3] * 3, 4) == [1.34, 1.33, 1.33]


def test_a_policy_can_move_the_cut_offs():
    assert quick(unanimous(4, 3), cutoffs=(4, 3.5, 3.2, 2)).subjects.grade.tolist() == [0, 3]


def test_s14_a_supervisors_fail_counts_as_poor():
    raters = (RaterGroup("supervisor", PERCENT, np.array([50, NA])),)
    study = unanimous(90, 90, scale=FOUR_LEVEL, raters=raters)
    assert quick(study).subjects.score.tolist() == [90, 90]
    result = quick(study, rater_weights={"student": 60, "supervisor": 40})
    subjects = result.subjects
    assert subjects.rater_scores[0, 0] == 51.25
    assert subjects.score.tolist() == [74.5, 90]
    assert subjects.rater_shares.tolist() == [[0.6, 0.4], [1, 0]]
    assert subjects.se[0] == approx(0.6 * subjects.se[1])
    assert {"raters_missing", "interval_students_only"} <= set(codes(result))


@pytest.mark.parametrize(
    ("score", "source", "target", "expected"),
    [
        (90, PERCENT, FOUR_LEVEL, 82.5),
        (80, PERCENT, FOUR_LEVEL, 67.5),
        (60, PERCENT, FOUR_LEVEL, 52.5),
        (75, PERCENT, FIVE_GRADE, 3),
        (45, FOUR_LEVEL, PERCENT, 0),
        (3.3, FIVE_GRADE, FIVE_GRADE, 3.3),
    ],
)
def test_scales_are_matched_at_their_cut_offs(score, source, target, expected):
    assert convert_score(score, source, target) == approx(expected)


def test_a_named_rating_is_scored_on_its_own_questionnaire():
    answers = np.array([[3, 1, MISSING], [MISSING] * 3], dtype=np.uint8)
    assert score_rating(FOUR_LEVEL, flat(3), answers) == approx([75, NA], nan_ok=True)
    rules = Rules(local_weights={"Q1": 2, "Q2": 1, "Q3": 1})
    assert score_rating(FOUR_LEVEL, flat(3), answers[0], rules) == approx(80)


def test_a_measured_table_has_relative_scores_and_no_grades():
    table = np.array([[10, 300, 7], [20, 100, 7], [50, 200, 7], [NA, NA, 7], [NA, NA, NA]])
    tree = (Indicator("output"), Indicator("cost", reverse=True), Indicator("same"))
    result = score_study(Study(MEASURED, tree, table))
    weights = entropy_weights(table * [1, -1, 1])
    scaled = np.array([[0, 0, 50], [25, 100, 50], [100, 50, 50]])
    assert result.weights == approx(weights)
    assert result.subjects.exact == approx([*scaled @ weights, 50, NA], nan_ok=True)
    columns = result.subjects.columns()
    assert columns["rank"] == [4, 2, 1, 3, None]
    assert columns["grade"] == columns["low"] == [None] * 5
    assert (columns["tier"][2], result.grades) == (1, ())


def test_fixed_ranges_give_a_measured_table_grades():
    tree = (Indicator("marks", bounds=(0, 50)), Indicator("absences", (), True, (0, 10)))
    result = quick(Study(MEASURED, tree, np.array([[45, 1], [30, 5]])), weighting="equal")
    assert result.subjects.score.tolist() == [90, 55]
    assert [result.grades[grade].en for grade in result.subjects.grade] == ["Excellent", "Fail"]


def test_points_and_codes_give_the_same_run():
    study = term()
    points = np.where(study.answers == MISSING, NA, study.answers + 1.0)
    by_points, by_codes = quick(replace(study, answers=points)), quick(study)
    assert by_points.subjects.rows() == by_codes.subjects.rows()
    assert by_points.account == by_codes.account
