from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from models_engine import EngineError, Rules, Study, check_rules, entropy_weights, weighting
from models_engine.scales import FIVE_GRADE, MEASURED
from tests.models_engine.studies import NA, codes, flat, group, quick, study_of, term

TREE = (group("A", "Q1", "Q2", "Q3"), group("B", "Q4"))
THREE_TO_ONE = [[1, 3], ["1/3", 1]]


def test_s7_a_constant_column_gets_no_weight():
    assert entropy_weights(np.array([[5, 5, 5, 5], [1, 2, 4, 5]]).T).tolist() == [0, 1]
    assert entropy_weights([[5, 3], [5, 3]]).tolist() == [0.5, 0.5]


def test_s8_unscaled_entropy_matches_the_literature():
    rows = [[30, 30, 38, 29], [19, 54, 86, 29], [19, 15, 85, 28.9], [68, 70, 60, 29]]
    assert entropy_weights(rows, scaling="none") == approx([0.4630, 0.3992, 0.1378, 0], abs=5e-5)


def test_entropy_leaves_missing_cells_out_and_takes_zeros():
    rows = [[1, NA, NA], [2, 1, NA], [4, 2, NA], [NA, 4, NA]]
    assert entropy_weights(rows) == approx([0.5, 0.5, 0])
    assert entropy_weights([[0, 1], [1, 1]], "none").tolist() == [1, 0]


@pytest.mark.parametrize(
    ("table", "scaling", "message"),
    [
        ([[1, -2]], "none", "Row 1, column 2"),
        ([[1], [np.inf]], "minmax", "Row 2, column 1"),
        ([[1e308], [-1e308]], "minmax", "Row 1, column 1"),
        ([1, 2], "minmax", "shape"),
        ([[1]], "z", "minmax, none"),
    ],
)
def test_entropy_refuses_bad_input(table, scaling, message):
    with pytest.raises(EngineError, match=message):
        entropy_weights(table, scaling)


def test_paper_2_table_3_products(monkeypatch):
    # The paper prints its entropy weights but not the rows that they came from.
    entropy = np.array([106, 91, 111, 112, 70, 57, 69, 49, 117, 70, 78, 70]) / 1000
    printed = np.array([6587, 5621, 6869, 6922, 1682, 1363, 1666, 1168, 1643, 985, 1095, 976]) / 1e5
    monkeypatch.setattr(weighting, "minmax_divergence", lambda _: entropy)
    tree = tuple(group(g, *(f"{g}{j}" for j in range(4))) for g in "ABC")
    study = Study(MEASURED, tree, np.eye(12))
    matrix = {"": ["1 3 4; 1/3 1 2; 1/4 1/2 1"]}

    product = quick(study, weighting="product", judgements=matrix)
    assert product.weights * printed.sum() == approx(printed, abs=0.001)
    assert product.account["weights"]["groups"]["A"] == approx(0.71, abs=0.01)
    default = quick(study, judgements=matrix).account["weights"]["groups"]
    assert list(default.values()) == approx([0.625, 0.238, 0.136], abs=6e-4)


def test_each_weighting_gives_its_own_weights():
    study = replace(term(), indicators=TREE)

    def weights(method):
        by_hand = {"Q1": 40, "Q2": 30, "Q3": 30, "Q4": 0}
        judgements = {"": [THREE_TO_ONE]}
        return quick(study, weighting=method, judgements=judgements, manual_weights=by_hand).weights

    entropy = weights("entropy")
    assert np.ptp(entropy) > 0.01
    assert quick(study).weights == approx(entropy)
    assert weights("combined") == approx([*(0.75 * entropy[:3] / entropy[:3].sum()), 0.25])
    assert weights("ahp") == approx([0.25] * 4) == weights("equal")
    assert weights("manual") == approx([0.4, 0.3, 0.3, 0])


def test_experts_can_judge_any_level_of_the_tree():
    tree = (group("A", group("A1", "Q1", "Q2"), "Q3"), group("B", "Q4"))
    study = study_of([[1, 2, 3, 4]] * 5, indicators=tree)
    rules = {"judgements": {"A1": [THREE_TO_ONE], "A": ["1 1/4; 4 1"]}}
    for method in ("combined", "ahp"):
        result = quick(study, weighting=method, local_weights={"A": 8, "B": 2}, **rules)
        assert result.weights == approx([0.12, 0.04, 0.64, 0.2])
        assert result.subjects.group_scores[0] == approx([2.65, 1.25, 4])


def test_an_unanswered_item_leaves_its_weight_to_its_group():
    study = study_of([[1, NA, 3, 4]] * 5, indicators=TREE)
    assert quick(study, judgements={"": [THREE_TO_ONE]}).weights == approx([0.375, 0, 0.375, 0.25])


def test_entropy_on_ratings_is_bounded():
    study = study_of(*([[1 + t % 5, 4, 4, 4]] * 5 for t in range(10)))
    assert quick(study).weights == approx(np.array([2, 0.5, 0.5, 0.5]) / 3.5)


def test_few_teachings_get_equal_weights_and_a_note():
    result = quick(study_of(*([[1 + t % 5, 4]] * 5 for t in range(9))))
    assert result.weights.tolist() == [0.5, 0.5]
    assert "few_for_entropy" in codes(result)


@pytest.mark.parametrize("seed", range(5))
def test_s13_one_answer_moves_nobody_else(seed):
    answers = np.random.default_rng(seed).choice([4.0, 5.0], (6000, 13), p=[0.2, 0.8])
    study = Study(FIVE_GRADE, flat(13), answers, np.arange(6000) // 30)
    before = quick(study).subjects.exact
    answers[0, 0] = 1
    assert np.abs(quick(study).subjects.exact - before)[1:].max() < 0.005


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        ({"judgements": {"A": ["1 5 1/5; 1/5 1 5; 5 1/5 1"]}}, "inconsistent"),
        ({"judgements": {"A": [THREE_TO_ONE]}}, "matrix_size"),
        ({"judgements": {"a": [THREE_TO_ONE]}}, "unknown_indicator"),
        ({"local_weights": {"a": 1, "b": 2}}, "unknown_indicator"),
        ({"weighting": "ahp"}, "no_judgements"),
        ({"local_weights": {"A": 1}}, "missing_weight"),
        ({"weighting": "manual", "manual_weights": {"Q1": 1}}, "missing_weight"),
        ({"cutoffs": (90, 80, 70, 60)}, "cutoffs_do_not_fit"),
        ({"quotas": (0.1,) * 5}, "too_many_quotas"),
    ],
)
def test_rules_that_do_not_fit_the_questionnaire_feed_no_score(rules, code):
    with pytest.raises(EngineError) as early:
        check_rules(Rules(**rules), FIVE_GRADE, TREE)
    with pytest.raises(EngineError) as late:
        quick(replace(term(), indicators=TREE), **rules)
    assert early.value.code == late.value.code == code
