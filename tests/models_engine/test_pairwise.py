import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from models_engine import EngineError, ahp, ahp_panel, format_ratio

PAPER_2 = [[1, 3, 4], [1 / 3, 1, 2], [1 / 4, 1 / 2, 1]]
INCONSISTENT = [[1, 3, 5, 1 / 2], [1 / 3, 1, 4, 1 / 3], [1 / 5, 1 / 4, 1, 1 / 2], [2, 3, 2, 1]]
CIRCULAR = [[1, 5, 1 / 5], [1 / 5, 1, 5], [5, 1 / 5, 1]]


def test_paper_2_weights_and_consistency_ratio():
    judgement = ahp(PAPER_2)
    assert judgement.cr == approx(0.0176, abs=5e-5)
    assert judgement.weights == approx([0.625, 0.238, 0.136], abs=6e-4)
    assert judgement.consistent


def test_s5_inconsistent_matrix_is_reported():
    judgement = ahp(np.array(INCONSISTENT))
    assert (judgement.lambda_max, judgement.ci) == approx((4.4623, 0.1541), abs=5e-5)
    assert judgement.weights == approx([0.3380, 0.1744, 0.0896, 0.3981], abs=5e-5)
    assert not judgement.consistent


def test_s6_decimals_are_read_as_fractions():
    judgement = ahp([[1, 3, 9], [0.33, 1, 3], [0.11, 0.33, 1]])
    assert judgement.weights == approx(np.array([9, 3, 1]) / 13)
    assert 0 <= judgement.cr < 1e-12
    assert judgement.worst is None


@pytest.mark.parametrize(
    "typed",
    [
        [["1", "3", "4"], [" 1/3", "1", "2"], ["1 / 4", "0,5", "1"]],
        [[1, 3, 4], [None, 1, 2], ["", np.nan, ""]],
        [["１", "３", "4"], ["⅓", 1, 2], ["1／4", "1:2", 1]],
        [[1, "", ""], [0.333, 1, ""], [0.25, 0.5, 1]],
        "1 3 4\n1/3 1 2\n\n1/4 1 / 2 1\n",
        "1\t3\t4\r\n\t1\t2\r\n\t\t1",
        "1 3 4; 1/3 1 2; 1/4 1/2 1",
        "1;3;4\n0,33;1;2\n0,25;0,5;1",
        "1，3，4\n0.33，1，2\n0.25，0.5，1",
        "[[1, 3, 4], [1/3, 1, 2], [1/4, 1/2, 1]]",
    ],
)
def test_every_way_of_typing_a_matrix_reads_the_same(typed):
    assert ahp(typed).matrix == approx(np.array(PAPER_2))


@pytest.mark.parametrize(
    ("matrix", "code", "cell"),
    [
        ([[1, 0], [3, 1]], "cell_out_of_range", (1, 2)),
        ([[1, 3], [3, 1]], "cell_not_reciprocal", (2, 1)),
        ([[1, 9], [0.12, 1]], "cell_not_reciprocal", (2, 1)),
        ([[1, 30], ["", 1]], "cell_out_of_range", (1, 2)),
        ([[1, 2], ["half", 1]], "cell_not_number", (2, 1)),
        ([[1, "1/0"], [1, 1]], "cell_not_number", (1, 2)),
        ([[1, 2], [0.5, 2]], "cell_diagonal", (2, 2)),
        ([[1, ""], ["", 1]], "cell_empty", (1, 2)),
    ],
)
def test_s6_a_bad_cell_is_refused_by_name(matrix, code, cell):
    with pytest.raises(EngineError, match="Row {}, column {}".format(*cell)) as caught:
        ahp(matrix)
    assert caught.value.code == code


@pytest.mark.parametrize(
    ("matrix", "code"),
    [(m, "matrix_not_square") for m in ([], "", None, [1, 2], [[1, 2], [1]], {"a": [1]})]
    + [(np.ones((16, 16)), "matrix_too_large")],
)
def test_a_matrix_of_the_wrong_shape_is_refused(matrix, code):
    with pytest.raises(EngineError) as caught:
        ahp(matrix)
    assert caught.value.code == code


def test_one_or_two_indicators_are_always_consistent():
    assert (ahp([[1]]).weights.tolist(), ahp([[1]]).cr) == ([1], 0)
    assert (ahp("1 3; 1/3 1").weights, ahp("1 3; 1/3 1").cr) == (approx([0.75, 0.25]), 0)


def test_the_judgement_that_hurts_most_is_found_and_mended():
    weights = np.array([8, 4, 2, 1, 1])
    matrix = weights[:, None] / weights
    matrix[1, 3], matrix[3, 1] = 1 / 4, 4
    worst = ahp(matrix).worst
    assert (worst.row, worst.column, worst.value, worst.suggested) == (1, 3, 0.25, 4)
    assert worst.cr == approx(0, abs=1e-9)
    assert [format_ratio(v) for v in (worst.value, worst.suggested, 1)] == ["1/4", "4", "1"]


def test_experts_are_combined_by_the_geometric_mean():
    panel = ahp_panel(["1 9; 1/9 1", "1 1; 1 1"])
    assert panel.combined.weights == approx([0.75, 0.25])
    assert panel.consensus == approx(0.6)
    assert panel.distances == approx((0.15, 0.25))


def test_an_inconsistent_expert_is_left_out():
    panel = ahp_panel([PAPER_2, CIRCULAR])
    assert panel.combined.weights == approx(ahp(PAPER_2).weights)
    assert json.loads(json.dumps(panel.to_data()))["consensus"] is None
    assert ahp_panel([CIRCULAR]).combined is None


CELLS = st.one_of(
    st.sampled_from([1, 1, "", "", None, 3, "1/3", 0.2, 9]),
    st.floats(),
    st.integers(),
    st.text(max_size=4),
)
GRIDS = st.integers(1, 3).flatmap(
    lambda n: st.lists(st.lists(CELLS, min_size=n, max_size=n), min_size=n, max_size=n)
)


@settings(max_examples=200)
@given(st.one_of(GRIDS, st.text("0139/.,;[] \t\n-e", max_size=20)))
def test_any_input_gives_weights_or_a_clear_error(matrix):
    try:
        judgement = ahp(matrix)
    except EngineError as error:
        assert error.code.startswith(("cell_", "matrix_"))
    else:
        assert judgement.weights.sum() == approx(1)


@given(st.integers(3, 15), st.integers(0, 10**6))
def test_any_judgements_on_the_scale_give_positive_weights(size, seed):
    rng = np.random.default_rng(seed)
    upper = rng.integers(1, 10, (size, size)) ** rng.choice([1.0, -1.0], (size, size))
    judgement = ahp(np.where(np.tri(size, dtype=bool), np.nan, upper))
    assert (judgement.weights > 0).all()
    assert judgement.matrix @ judgement.weights == approx(judgement.lambda_max * judgement.weights)
    assert judgement.worst is None or 0 <= judgement.worst.cr < judgement.cr
