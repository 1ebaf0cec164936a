import numpy as np
import pytest

from models_engine.learners.eda import EdaBP
from models_engine.learners.inputs import LearningError


def test_the_search_learns_without_back_propagation(ratings):
    X, y = ratings
    model = EdaBP(refine_steps=0).fit(X[:300], y[:300])
    assert np.std(model.predict(X[300:]) - y[300:]) < 0.25 * y.std()


def test_refinement_follows_the_search_and_the_loss_never_rises(ratings):
    curve = EdaBP(generations=10).fit(*ratings).loss_curve_
    assert (np.diff(curve) <= 1e-7).all()
    assert curve[-1] < curve[9] / 2


def test_the_recorded_loss_is_that_of_all_rows_although_batches_rank(ratings):
    X, y = ratings
    model = EdaBP(batch_rows=256, refine_steps=0, decay=0).fit(X, y)
    mse = np.mean((model.predict(X) - y) ** 2)
    assert 2 * model.loss_curve_[-1] * y.var() == pytest.approx(mse, rel=1e-3)


def test_delta_widens_as_best_and_mean_fitness_draw_together(ratings):
    convergence = EdaBP().fit(*ratings).convergence_
    best, mean, delta = (np.array(convergence[name]) for name in ("best", "mean", "delta"))
    gap = best - mean
    assert len(gap) == 40
    assert (gap > 0).all()
    assert delta[1:] == pytest.approx(1 - 0.2 * (gap / np.maximum.accumulate(gap))[:-1])
    assert delta[-1] > delta[1]


def test_remembering_the_covariance_keeps_the_search_from_stalling(ratings):
    kept, lost = (EdaBP(memory=m, refine_steps=0).fit(*ratings).loss_curve_[-1] for m in (0.9, 0))
    assert kept < lost / 2


def test_elites_must_be_fewer_than_the_population(ratings):
    with pytest.raises(LearningError, match="fewer than the population"):
        EdaBP(population=10, elites=10).fit(*ratings)
