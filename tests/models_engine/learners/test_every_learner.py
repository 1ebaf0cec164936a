import json
import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from models_engine.learners.bp import RelativeErrorBP
from models_engine.learners.eda import EdaBP
from models_engine.learners.inputs import LearningError
from models_engine.learners.som import AdaptiveSOM

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

NETWORKS = {"bp": RelativeErrorBP, "eda": partial(EdaBP, generations=5)}
DEFAULTS = NETWORKS | {"som": AdaptiveSOM}
PRESETS = {
    "paper 1": partial(RelativeErrorBP.paper1, max_iter=2),
    "paper 2": partial(RelativeErrorBP.paper2, max_iter=2),
    "paper 3": partial(EdaBP.published, generations=2, population=4, elites=2),
    "paper 4": partial(AdaptiveSOM.published, max_iter=3),
}


def each(learners):
    return pytest.mark.parametrize("make", learners.values(), ids=learners.keys())


def stored(model):
    return json.loads(json.dumps(model.to_data(), allow_nan=False))


@each(DEFAULTS | PRESETS)
def test_a_stored_model_predicts_exactly_as_the_original(make, ratings):
    X, y = ratings
    model = make(seed=7).fit(X[:100], y[:100])
    copy = type(model).from_data(stored(model))
    X[::3, 2] = np.nan
    assert (copy.predict(X) == model.predict(X)).all()
    assert copy.get_params() == model.get_params()
    assert stored(copy) == stored(model)
    assert stored(model)["settings"]["seed"] == 7


@each(DEFAULTS | PRESETS)
def test_the_seed_decides_the_result(make, ratings):
    first, again, other = (stored(make(seed=s, max_rows=50).fit(*ratings)) for s in (1, 1, 2))
    assert first == again
    assert first["learned"] != other["learned"]


@each(DEFAULTS)
def test_the_fingerprint_follows_the_values_and_not_their_layout(make, ratings):
    X, y = np.round(ratings[0]), ratings[1]
    original = make().fit(X, y).fingerprint_
    assert make().fit(np.asfortranarray(X, dtype=np.uint8), list(y)).fingerprint_ == original
    assert make().fit(X, y + 1).fingerprint_ != original
    X[-1, -1] += 1
    assert make().fit(X, y).fingerprint_ != original


@each(DEFAULTS | PRESETS)
def test_progress_rises_and_raising_cancels(make, ratings):
    X, y = ratings[0][:40], ratings[1][:40]
    seen = []
    model = make().fit(X, y, callback=seen.append)
    assert 0 < seen[0] < seen[-1] <= 1
    assert seen == sorted(seen)

    def cancel(done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        model.fit(X, y, callback=cancel)
    with pytest.raises(LearningError, match="not been fitted"):
        model.predict(X)


@each(DEFAULTS | PRESETS)
def test_unanswered_and_constant_columns_are_ignored(make, ratings):
    X, y = ratings[0][:25], ratings[1][:25]
    X[:, 4], X[:, 5], X[::4, 0], X[7] = np.nan, 4.1, np.nan, np.nan
    before = X.copy()
    model = make().fit(X, y)
    later = X.copy()
    later[:, 4:] = 1
    assert (model.predict(later) == model.predict(X)).all()
    assert stored(model)["learned"]["scaler"]["answered"] == [True] * 4 + [False, True]
    assert np.array_equal(X, before, equal_nan=True)


@each(NETWORKS)
def test_one_item_and_25_rows_are_enough(make, ratings):
    X = ratings[0][:, :1]
    errors = make().fit(X[:25], X[:25, 0]).predict(X) - X[:, 0]
    assert np.abs(errors).mean() < 0.25 * X.std()


@each(NETWORKS)
def test_a_constant_target_is_predicted_exactly(make, ratings):
    assert set(make().fit(ratings[0], np.full(400, 4.1)).predict(ratings[0])) == {4.1}


@each(NETWORKS)
def test_rows_without_a_target_are_left_out(make, ratings):
    X, y = ratings
    y[100:] = np.nan
    assert (make().fit(X, y).weights_ == make().fit(X[:100], y[:100]).weights_).all()
    with pytest.raises(LearningError, match="at least 2 rows with a target; it has 1"):
        make().fit(X[99:], y[99:])


@each(DEFAULTS)
@pytest.mark.parametrize(
    ("X", "y", "reason"),
    [
        ([1, 2], [1, 2], "two dimensions"),
        ([[1, 2], [3]], [1, 2], "rows of equal length"),
        ([["good"], ["poor"]], [1, 2], "only numbers"),
        ([[1, 2], [3, np.inf]], [1, 2], "row 2, column 2"),
        ([[1], [2]], [1, -np.inf], "enormous number in row 2"),
        ([[1], [2]], [1, 2, 3], "each of the table's 2 rows"),
        ([[np.nan], [None]], [1, 2], "no answers"),
        (np.empty((0, 3)), [], "at least"),
        (np.empty((2, 0)), [1, 2], "1 to 500 indicators"),
        (np.ones((2, 501)), [1, 2], "1 to 500 indicators"),
    ],
)
def test_bad_data_is_refused_with_its_reason(make, X, y, reason):
    with pytest.raises(LearningError, match=reason):
        make().fit(X, y)


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (RelativeErrorBP(0), "hidden must be a whole number from 1 to 500"),
        (RelativeErrorBP(2.5), "hidden must be a whole number"),
        (RelativeErrorBP(trainer="adam"), "trainer must be one of: lbfgs, descent, lm"),
        (RelativeErrorBP(decay=np.nan), "decay must be a number"),
        (EdaBP(None), "hidden must be"),
        (EdaBP(seed=-1), "seed must be"),
        (AdaptiveSOM((5, 0)), "shape must be"),
        (AdaptiveSOM(5), "shape must be"),
    ],
)
def test_a_bad_setting_is_named(model, reason, ratings):
    with pytest.raises(LearningError, match=reason):
        model.fit(*ratings)


@each(DEFAULTS)
def test_a_table_from_another_questionnaire_is_refused(make, ratings):
    model = make().fit(*ratings)
    assert model.predict(np.empty((0, 6))).shape == (0,)
    with pytest.raises(LearningError, match="trained on 6 indicators; this table has 5"):
        model.predict(np.ones((3, 5)))


def test_damaged_or_foreign_stored_data_is_refused(ratings):
    data = stored(RelativeErrorBP().fit(*ratings))
    weights = data["learned"]["weights"]
    damaged = [
        data | {"learned": data["learned"] | {"weights": wrong}}
        for wrong in (weights[1:], [np.nan, *weights[1:]])
    ]
    for wrong in [{}, None, stored(AdaptiveSOM().fit(*ratings)), *damaged]:
        with pytest.raises(LearningError, match="not a stored RelativeErrorBP"):
            RelativeErrorBP.from_data(wrong)


@each(DEFAULTS)
def test_a_large_table_is_sampled_and_never_copied(make, ratings):
    X, y = np.tile(ratings[0].astype(np.float32), (250, 5)), np.tile(ratings[1], 250)
    tracemalloc.start()
    try:
        model = make(max_rows=1000).fit(X, y)
        predicted = model.predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert model.n_rows_ == 1000
    assert predicted[-400:] == pytest.approx(model.predict(X[:400]), abs=1e-5)
    assert peak < X.nbytes * 0.75


@each(DEFAULTS)
@given(data=st.data(), rows=st.integers(2, 12), items=st.integers(1, 4))
def test_any_table_gives_finite_results(make, data, rows, items):
    cells = st.sampled_from([np.nan, 0, 1, 5, 90]) | st.floats(-1e9, 1e9)
    X, later = (data.draw(arrays(float, (rows, items), elements=cells)) for _ in range(2))
    y = data.draw(arrays(float, rows, elements=st.floats(0, 100)))
    X[0, 0], y[0] = 3, 50
    model = make().fit(X, y)
    assert np.isfinite(model.predict(later)).all()
    assert stored(model)["learned"]["n_rows"] == rows
