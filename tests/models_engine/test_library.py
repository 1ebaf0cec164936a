"""The library's public names, called with what programmers have at hand."""

import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from models_engine import (
    AdaptiveSOM,
    EdaBP,
    EngineError,
    Indicator,
    LearningError,
    RaterGroup,
    RelativeErrorBP,
    Study,
    ahp,
    entropy_weights,
)
from models_engine.scales import FIVE_GRADE
from tests.models_engine.studies import quick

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


def scores(answers, **more):
    tree, subject = tuple(map(Indicator, "abc")), [n % 3 for n in range(30)]
    study = Study(FIVE_GRADE, tree, answers, **{"subject": subject} | more)
    return quick(study, weighting="manual", manual_weights={"a": 3, "b": 1, "c": 0}).subjects.exact


def test_a_study_takes_lists_and_masked_arrays_and_reads_a_frame_by_its_headers():
    expected = scores(WITH_GAP)
    shuffled = FRAME[["c", "a", "b"]].assign(name="text")
    for answers in (WITH_GAP.tolist(), np.ma.masked_array(ROWS, np.isnan(WITH_GAP)), shuffled):
        assert scores(answers, overall=FRAME.b) == approx(expected)


def test_a_masked_array_of_codes_still_holds_codes():
    rows = ROWS.clip(2, 5)
    codes = np.ma.masked_array((rows - 1).astype(np.uint8), np.isnan(WITH_GAP))
    assert scores(codes) == approx(scores(np.where(codes.mask, np.nan, rows)))


def test_pandas_na_is_no_answer_outside_a_frame_too():
    for answers in (FRAME.to_numpy(), FRAME.to_numpy().tolist()):
        assert scores(answers) == approx(scores(WITH_GAP))
    marks = [4, pd.NA, 2]
    peers = RaterGroup("peer", FIVE_GRADE, marks)
    assert scores(ROWS, label=marks, raters=(peers,)) == approx(scores(ROWS))


def test_a_frame_of_small_integers_holds_points_and_not_codes():
    assert scores(pd.DataFrame(ROWS.clip(1, 4), dtype="uint8")) == approx(scores(ROWS.clip(1, 4)))


@pytest.mark.parametrize(
    ("subject", "message"), [(["x"] * 30, "subject must hold only"), ([None] * 30, "Row 1 belongs")]
)
def test_subjects_must_be_numbered(subject, message):
    with pytest.raises(EngineError, match=message) as caught:
        scores(ROWS, subject=subject)
    assert pickle.loads(pickle.dumps(caught.value)).params == caught.value.params


def test_settings_are_read_and_changed_as_in_scikit_learn():
    y = ROWS.sum(axis=1)
    model = (
        RelativeErrorBP(**RelativeErrorBP(seed=3).get_params()).set_params(hidden=4).fit(ROWS, y)
    )
    assert (model.seed, model.hidden_) == (3, 4)
    assert model.score(ROWS, y) == approx(1 - np.mean((model.predict(ROWS) - y) ** 2) / y.var())
    with pytest.raises(LearningError, match="no setting called hiden"):
        model.set_params(hiden=4)
    with pytest.raises(LearningError, match="not been fitted"):
        model.set_params(activation="sigmoid").predict(ROWS)
