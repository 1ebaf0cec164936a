"""Intervals, ranks and quotas."""

import numpy as np
from pytest import approx

from models_engine import compare, group_mean
from models_engine.ranking import award_grades, rank_range, rank_within
from models_engine.scales import FIVE_GRADE, PERCENT
from tests.models_engine.studies import codes, quick, study_of, term, unanimous


def test_five_identical_ballots_do_not_claim_certainty():
    subjects = quick(study_of([[5]] * 5, [[2], [4]] * 20)).subjects
    se = np.sqrt(30 * (40 / 43) / 34 / 5)
    assert subjects.se[0] == approx(se)
    assert (subjects.low[0], subjects.high[0]) == (round(5 - 2.0322 * se, 2), 5)
    assert subjects.borderline.tolist() == [True, False]


def test_a_lone_teaching_gets_the_plain_t_interval():
    subjects = quick(study_of([[1], [2], [3], [4], [5]])).subjects
    assert (subjects.low[0], subjects.high[0]) == (1.04, 4.96)


def test_the_shrunken_score_can_be_official():
    result = quick(term(), official="shrunken")
    subjects = result.subjects
    assert result.account["official"] == "shrunken"
    assert subjects.exact == approx(subjects.shrunken)
    assert subjects.shrunken.std() < subjects.weighted.std()
    assert subjects.working[:, 4] == approx(subjects.shrunken - subjects.weighted, abs=0.01)


def test_s9_a_fifth_of_seven_is_one_place():
    result = quick(unanimous(99, 98, 97, 96, 95, 85, 50, scale=PERCENT), quotas=(0.2,))
    assert result.subjects.grade.tolist() == [0, 1, 1, 1, 1, 1, 4]
    assert not result.subjects.quota_tie.any()


def test_s9_a_tie_at_the_edge_shares_the_grade_and_is_told():
    result = quick(unanimous(99, 99, 97, 96, 95, 94, 93, scale=PERCENT), quotas=(0.2,))
    assert result.subjects.grade.tolist() == [0, 0, 1, 1, 1, 1, 1]
    assert result.subjects.quota_tie.tolist() == [True, True] + [False] * 5
    assert result.subjects.quota_luck == approx([0.5, 0.5, 0, 0, 0, 0, 0], abs=0.01)
    assert "quota_tie" in codes(result)


def test_quotas_apply_within_a_department_and_never_raise_a_grade():
    study = unanimous(99, 98, 97, 96, 91, 90, 70, 60, scale=PERCENT, department=list("aaaabbcc"))
    assert quick(study, quotas=(0.5, 0.25)).subjects.grade.tolist() == [0, 0, 1, 2, 0, 2, 2, 3]


def test_rank_ranges_and_quota_luck_agree_with_a_simulation():
    rng = np.random.default_rng(0)
    centre, sd, same = rng.normal(95, 1, 200), rng.uniform(0.2, 0.7, 200), np.zeros(200, int)
    draws = (-rng.normal(centre, sd, (4000, 200))).argsort().argsort() + 1
    best, worst = rank_range(rank_within(centre, same)[0], centre, sd)
    assert np.abs([best, worst] - np.quantile(draws, [0.025, 0.975], axis=0)).mean() < 2
    awarded = award_grades(centre, centre, sd, same, PERCENT.cutoffs, (0.2,))
    simulated = ((draws <= 40) != (awarded.grade == 0)).mean(axis=0)
    assert awarded.luck == approx(simulated, abs=0.04)


def test_clearly_different_teachings_have_certain_ranks():
    subjects = quick(unanimous(5, 3, 1, ballots=40)).subjects
    assert subjects.rank_best.tolist() == subjects.rank_worst.tolist() == [1, 2, 3]


def test_a_groups_mean_has_an_interval():
    estimate = group_mean([3.9, None, 4.0, np.nan, 4.1])
    assert (estimate.mean, estimate.n) == (approx(4), 3)
    assert estimate.high == approx(4 + 4.3027 * 0.1 / 3**0.5, abs=1e-4)
    assert group_mean([4, 4], [0.3, 0.4]).low == approx(4 - 2.0423 * 0.25, abs=1e-4)
    assert group_mean([4, 5], scale=FIVE_GRADE).high == 5
    assert (group_mean([4]).low, group_mean([None])) == (None, None)


def test_a_score_differs_from_a_reference_only_outside_its_interval():
    verdicts = [compare(3.5, 4.0, reference) for reference in (3.4, 3.5, 4.0, 4.1)]
    assert verdicts == ["above", "indistinguishable", "indistinguishable", "below"]
