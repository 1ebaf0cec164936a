"""The library's public names, called with what programmers have at hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from models_engine import AdaptiveSOM, EdaBP, EngineError, RelativeErrorBP, ahp, entropy_weights

ROWS = np.random.default_rng(0).integers(1, 6, (30, 3))
WITH_GAP = np.where(np.arange(90).reshape(30, 3) == 4, np.nan, ROWS)
FRAME = pd.DataFrame(WITH_GAP, columns=["a", "b", "c"]).astype("Int64")


def test_ahp_takes_a_data_frame():
    matrix = [[1, 3, 4], [1 / 3, 1, 2], [1 / 4, 1 / 2, 1]]
    assert ahp(pd.DataFrame(matrix, list("abc"), list("abc"))).cr == ahp(matrix).cr


def test_a_computed_matrix_may_go_beyond_the_scale_but_a_typed_one_may_not():
    weights = np.array([0.8, 0.16, 0.04])
    assert ahp(weights[:, None] / weights).weights == approx(weights)
    with pytest.raises(EngineError, match="not between 1/9 and 9"):
        ahp("1 20; 1/20 1")


def test_entropy_reads_pandas_missing_values_and_refuses_words():
    assert entropy_weights(FRAME) == approx(entropy_weights(WITH_GAP))
    with pytest.raises(EngineError, match="only numbers"):
        entropy_weights([["good", "poor"]])


@pytest.mark.parametrize("learner", [RelativeErrorBP, EdaBP, AdaptiveSOM])
def test_a_frame_a_list_and_a_single_row_are_predicted_alike(learner):
    model = learner(seed=0).fit(FRAME, pd.Series(ROWS.sum(axis=1)))
    expected = model.predict(WITH_GAP.tolist())
    assert model.predict(FRAME) == approx(expected)
    assert model.predict(ROWS[0].tolist()) == approx(expected[:1])
    with pytest.raises(ValueError, match="a, b, c, in that order"):
        model.predict(FRAME[["c", "b", "a"]])
