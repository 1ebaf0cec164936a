"""What holds for every study: privacy, independence of order, sums, and no NaN."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from models_engine import ModelSettings, RaterGroup, Rules, Study, score_study
from models_engine.rules import OFFICIAL_SCORES
from models_engine.scales import FIVE_GRADE, MEASURED, MISSING, PERCENT
from tests.models_engine.studies import NA, codes, everything, flat, quick, study_of, term

pytestmark = pytest.mark.filterwarnings("error")

STRICT = Rules(trim=0.1, exclude_one_answer=True, quotas=(0.3,), official="relative_bp")


def test_a3_a_withheld_ballot_changes_no_figure():
    study = term()

    def with_lone_ballot(code):
        extended = replace(
            study,
            answers=np.vstack([np.array([code], dtype=np.uint8), study.answers]),
            overall=np.append(np.uint8(code[0]), study.overall),
            subject=np.append(30, study.subject),
            n_subjects=31,
            teacher=np.append(study.teacher, 0),
            department=np.append(study.department, 0),
        )
        return everything(score_study(extended, STRICT))

    rows, account, trained = with_lone_ballot([4, 4, 4, 4])
    assert (rows, account, trained) == with_lone_ballot([0, 2, MISSING, 1])
    alone = everything(score_study(study, STRICT))
    assert (rows[:30], trained) == (alone[0], alone[2])
    figures = {name: np.ravel(value).tolist() for name, value in rows[30].items()}
    assert {name for name, values in figures.items() if any(values)} == {"n", "withheld"}
    assert rows[30]["score"] is None


def test_no_figure_per_item_shows_the_ballots_that_a_policy_leaves_out():
    study = term(missing=0)
    plain = quick(study, weighting="equal").subjects
    strict = quick(study, weighting="equal", trim=0.1, exclude_one_answer=True).subjects
    assert strict.trimmed.any() and strict.excluded.any()
    for name in ("distribution", "item_means", "overall"):
        assert (getattr(strict, name) == getattr(plain, name)).all()
    moved = (strict.weighted - plain.weighted)[:, None]
    assert strict.contributions == approx(plain.contributions + moved / 4)


def test_contributions_do_not_show_a_ballot_that_has_gaps():
    first, second = (
        quick(study_of([[a, b, NA], [b, a, 3], *[[4, 4, 4]] * 3])).subjects
        for a, b in ((1, 5), (5, 1))
    )
    assert first.contributions == approx(second.contributions)


def test_blank_ballots_do_not_reach_the_threshold():
    subjects = quick(study_of([[1, 2]] + [[NA, NA]] * 4, [[4, 5]] * 5 + [[NA, NA]])).subjects
    assert subjects.withheld.tolist() == [True, False]
    assert (subjects.n[1], subjects.blank[1], subjects.counted[1]) == (6, 1, 5)
    only_unweighted = study_of([[1, 2]] + [[NA, 3]] * 4)
    result = quick(only_unweighted, weighting="manual", manual_weights={"Q1": 1, "Q2": 0})
    assert result.subjects.withheld[0]


@settings(max_examples=2)
@given(st.integers(0, 1000))
def test_the_order_of_ballots_and_subjects_changes_nothing(seed):
    study, rng = term(seed, ballots=250), np.random.default_rng(seed)
    rows, place = rng.permutation(250), rng.permutation(30)
    back = place.argsort()
    shuffled = replace(
        study,
        answers=study.answers[rows],
        overall=study.overall[rows],
        subject=place[study.subject[rows]],
        teacher=np.array([f"T{n}" for n in rng.permutation(15)])[study.teacher[back]],
        department=study.department[back],
    )
    small = ModelSettings(sample=100)
    subjects, *rest = everything(score_study(study, STRICT, small))
    moved, *moved_rest = everything(score_study(shuffled, STRICT, small))
    assert [moved[index] for index in place] == subjects
    assert moved_rest == rest


RULES = st.builds(
    Rules,
    threshold=st.integers(3, 6),
    weighting=st.sampled_from(["combined", "product", "equal"]),
    official=st.sampled_from(OFFICIAL_SCORES),
    trim=st.sampled_from([0, 0.1, 0.25]),
    exclude_one_answer=st.booleans(),
    low_response=st.sampled_from(["flag", "ungraded"]),
    rater_weights=st.sampled_from([{}, {"student": 2, "peer": 1}]),
    quotas=st.sampled_from([(), (0.0,), (0.2, 0.8)]),
)


@settings(max_examples=30)
@given(
    RULES,
    st.integers(0, 1000),
    st.integers(1, 14),
    st.sampled_from([0, 4, 12, 40, 150]),
    st.integers(1, 4),
    st.sampled_from([0, 0.2, 0.8]),
    st.sampled_from(["ballots", "ballots", "table", "measured"]),
)
def test_any_study_adds_up_and_holds_no_nan(rules, seed, teachings, ballots, items, missing, kind):
    study = term(seed, teachings, ballots, items, missing)
    if kind == "table":
        study = Study(FIVE_GRADE, study.indicators, study.answers, overall=study.overall)
    elif kind == "measured":
        values = np.where(study.answers == MISSING, NA, study.answers * -1.7)
        study = Study(MEASURED, study.indicators, values, overall=values[:, 0] + 3)
    if kind != "measured":
        peers = np.random.default_rng(seed).choice([NA, 0, 85], study.size)
        invited = np.arange(study.size) * 5
        study = replace(study, raters=(RaterGroup("peer", PERCENT, peers),), invited=invited)
    result = score_study(study, rules)
    json.dumps(everything(result), allow_nan=False)
    s, scored = result.subjects, ~result.subjects.withheld
    lowest, highest = study.score_range
    assert result.weights.sum() == approx(1)
    assert ((s.score >= lowest) & (s.score <= highest))[scored].all()
    assert s.contributions[scored].sum(axis=1) == approx(s.weighted[scored], abs=1e-9)
    assert s.working[scored].sum(axis=1) == approx(s.score[scored], abs=1e-9)
    assert (s.counted + s.blank + s.excluded + s.trimmed == s.n)[scored].all()
    assert (s.tier[scored] >= 1).all()
    by_tier = [s.weighted[s.tier == tier].mean() for tier in np.unique(s.tier[scored])]
    assert by_tier == sorted(by_tier, reverse=True)
    if kind == "ballots":
        assert ((s.low <= s.score) & (s.score <= s.high))[scored].all()
        assert ((s.rank_best <= s.rank) & (s.rank <= s.rank_worst)).all()
        assert np.isfinite(s.quota_luck[s.rank > 0]).all() or not rules.quotas


def test_a_campaign_with_no_ballots_says_so():
    empty = Study(FIVE_GRADE, flat(2), np.empty((0, 2), np.uint8), np.empty(0, int), 3)
    result = score_study(empty)
    assert result.subjects.withheld.tolist() == [True] * 3
    assert codes(result) == ["nothing_to_score"]
    assert result.trained is None
