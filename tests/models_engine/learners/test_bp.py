import numpy as np
import pytest

from models_engine.learners.bp import RelativeErrorBP
from models_engine.learners.influence import indicator_influence
from models_engine.learners.inputs import LearningError


def rmse(model, X, y):
    return np.sqrt(np.mean((model.predict(X) - y) ** 2))


@pytest.mark.parametrize("loss", ["absolute", "relative"])
@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
@pytest.mark.parametrize("trainer", ["lbfgs", "lm", "descent"])
def test_every_trainer_learns_with_every_loss_and_activation(ratings, trainer, activation, loss):
    X, y = ratings
    settings = {"rate": 1.0 if activation == "sigmoid" else 0.02, "max_iter": 30, "decay": 0}
    model = RelativeErrorBP(4, trainer=trainer, activation=activation, loss=loss, **settings)
    model.fit(X[:100], y[:100])
    assert rmse(model, X[100:], y[100:]) < 0.3 * y.std()
    assert model.n_iter_ == len(model.loss_curve_)
    assert model.loss_curve_[-1] < model.loss_curve_[0]


def test_defaults_learn_what_no_linear_model_can():
    X = np.random.default_rng(0).uniform(1, 5, (1500, 3))
    y = 3 + np.sin(1.5 * X[:, 0]) + 0.3 * (X[:, 1] - 3) * (X[:, 2] - 3)
    assert rmse(RelativeErrorBP().fit(X[:1000], y[:1000]), X[1000:], y[1000:]) < 0.12 * y.std()


@pytest.mark.parametrize(
    ("loss", "y", "expected"),
    [
        ("absolute", [2, 4, 4, 4], 3.5),
        # Σ(1/y) / Σ(1/y²)
        ("relative", [2, 4, 4, 4], (1 / 2 + 3 / 4) / (1 / 4 + 3 / 16)),
        # The 0 is divided by 10, a tenth of the largest target.
        ("relative", [0, 100], (1 / 100) / (1 / 10**2 + 1 / 100**2)),
    ],
)
def test_with_nothing_to_go_on_each_loss_gives_its_own_minimum(loss, y, expected):
    X = np.ones((len(y), 2))
    assert RelativeErrorBP(loss=loss).fit(X, y).predict(X) == pytest.approx(expected, rel=2e-3)


def test_the_relative_loss_counts_its_rows_by_their_weight():
    X, y = np.arange(5)[:, None], [1, 2, 2, 2, 2]
    assert RelativeErrorBP().fit(X, y).effective_rows_ == pytest.approx(2**2 / (1 + 4 / 16))
    assert RelativeErrorBP(loss="absolute").fit(X, y).effective_rows_ == pytest.approx(5)


def test_units_do_not_matter(ratings):
    X, y = ratings
    in_points = RelativeErrorBP().fit(15 * X + 30, 20 * y).predict(15 * X + 30)
    assert in_points / 20 == pytest.approx(RelativeErrorBP().fit(X, y).predict(X), abs=0.02)


def test_predictions_stay_on_the_scale(ratings):
    X, y = ratings
    model = RelativeErrorBP().fit(X, np.clip(np.round(y), 2, 5))
    assert model.predict([[-50] * 6, [50] * 6]).tolist() == [2, 5]


def test_a_skipped_answer_is_read_from_the_rest_of_its_row(ratings):
    model = RelativeErrorBP().fit(*ratings)
    assert model.predict([[np.nan, 2, 2, 2, 2, 2], [np.nan] + [4.5] * 5]) == pytest.approx(
        [2, 4.5], abs=0.15
    )


def test_relative_error_refuses_a_negative_target_and_absolute_error_takes_it(ratings):
    X, y = ratings
    with pytest.raises(LearningError, match="positive scale"):
        RelativeErrorBP().fit(X, y - 4)
    assert rmse(RelativeErrorBP(loss="absolute").fit(X, y - 4), X, y - 4) < 0.1


def test_hidden_size_search_tries_ten_sizes_and_keeps_the_best(ratings):
    X, y = ratings
    model = RelativeErrorBP.paper2().fit(X[:30], y[:30])
    losses = {trial["hidden"]: trial["loss"] for trial in model.hidden_search_}
    assert list(losses) == list(range(4, 14))
    assert losses[model.hidden_] == min(losses.values())
    with pytest.raises(LearningError, match="at least 5 different rows"):
        RelativeErrorBP.paper2().fit(X[:4], y[:4])


def test_levenberg_marquardt_stops_at_its_goal(ratings):
    X, y = ratings
    curve = RelativeErrorBP.paper2(hidden=5).fit(X[:20], y[:20]).loss_curve_
    assert 2 * curve[-1] <= 1e-5 < 2 * curve[-2]


def test_levenberg_marquardt_refuses_too_many_weights(ratings):
    with pytest.raises(LearningError, match="at most 3000 weights; this network has 4001"):
        RelativeErrorBP(500, trainer="lm").fit(*ratings)


@pytest.mark.filterwarnings("error")
def test_a_diverging_descent_is_reported(ratings):
    with pytest.raises(LearningError, match="diverged"):
        RelativeErrorBP(trainer="descent", rate=50).fit(*ratings)


def test_influence_finds_the_indicators_behind_the_target(ratings):
    X, y = ratings
    X[:, 5] = 4
    shares = indicator_influence(RelativeErrorBP().fit(X, y), X)
    assert shares == pytest.approx([0.7, 0.3, 0, 0, 0, 0], abs=0.05)
    assert shares.sum() == pytest.approx(1)
    assert shares[5] == 0


def test_influence_is_shared_equally_when_nothing_moves_the_prediction(ratings):
    X = ratings[0][:, :4]
    assert indicator_influence(RelativeErrorBP().fit(X, [4] * 400), X).tolist() == [0.25] * 4
