from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models_engine.learners.inputs import LearningError
from models_engine.learners.som import AdaptiveSOM
from models_engine.learners.tiers import merge_into_tiers

updates = pytest.mark.parametrize("update", ["batch", "online"])


def test_tiers_run_from_best_to_worst_and_standard_samples_are_their_means(ratings):
    X = ratings[0]
    model = AdaptiveSOM().fit(X)
    means = np.array([X[model.labels_ == tier].mean(axis=0) for tier in range(1, 6)])
    assert model.standard_samples_ == pytest.approx(means)
    assert model.tier_scores_ == pytest.approx(means.mean(axis=1))
    assert (np.diff(model.tier_scores_) < 0).all()
    assert (model.predict(X) == model.labels_).all()
    assert model.predict(model.standard_samples_).tolist() == [1, 2, 3, 4, 5]


def test_given_scores_order_the_tiers(ratings):
    X = ratings[0]
    assert AdaptiveSOM().fit(X, -X.mean(axis=1)).predict([[1] * 6, [5] * 6]).tolist() == [1, 5]


@pytest.mark.parametrize("scores", [[1, 2], [1, np.nan, 3]])
def test_every_row_needs_a_score(scores):
    with pytest.raises(LearningError, match=r"each of the table's 3 rows|Every row needs"):
        AdaptiveSOM().fit([[1], [2], [3]], scores)


def test_winners_and_errors_match_a_direct_calculation(ratings):
    X = ratings[0]
    model = AdaptiveSOM((4, 6)).fit(X)
    distances = np.linalg.norm((X[:, None] - model.codebook_) / np.ptp(X, axis=0), axis=2)
    first, second = distances.argsort(axis=1)[:, :2].T
    apart = (abs(first // 6 - second // 6) > 1) | (abs(first % 6 - second % 6) > 1)
    assert (model.winners_ == first).all()
    assert model.hits_.tolist() == np.bincount(first, minlength=24).tolist()
    assert model.quantisation_error_ == pytest.approx(distances.min(axis=1).mean(), rel=1e-5)
    assert model.topographic_error_ == pytest.approx(apart.mean())


def test_a_change_is_the_largest_one_norm_of_any_neurons_move(ratings):
    X = ratings[0]
    before, after = (AdaptiveSOM(max_iter=epochs).fit(X) for epochs in (3, 4))
    moves = np.abs(after.codebook_ - before.codebook_) / np.ptp(X, axis=0)
    assert after.changes_[-1] == pytest.approx(moves.sum(axis=1).max(), rel=1e-4)
    assert not after.converged_


@updates
def test_training_stops_once_the_change_is_under_epsilon(ratings, update):
    model = AdaptiveSOM(update=update, epsilon=0.02).fit(ratings[0][:60])
    assert model.converged_
    assert model.changes_[-1] < 0.02 <= model.changes_[-2]
    assert model.n_iter_ == len(model.changes_)


@updates
@pytest.mark.parametrize("rows", [1, 30])
def test_identical_rows_make_one_tier(update, rows):
    model = AdaptiveSOM(update=update).fit(np.full((rows, 3), 4.1))
    assert model.labels_.tolist() == [1] * rows
    assert model.neuron_tiers_.tolist() == [1] * 25
    assert model.codebook_ == pytest.approx(4.1)
    assert model.quantisation_error_ < 0.001


@updates
@pytest.mark.parametrize("groups", [2, 3, 4, 5])
@pytest.mark.parametrize("items", [1, 8])
def test_there_are_as_many_tiers_as_distinct_groups(update, groups, items):
    tiers = np.repeat(np.arange(1, groups + 1), 4)
    X = 6 - tiers[:, None] + np.random.default_rng(0).normal(0, 0.01, (len(tiers), items))
    assert AdaptiveSOM(update=update).fit(X).labels_.tolist() == tiers.tolist()


def test_rows_outside_the_sample_get_tiers_too(ratings):
    model = AdaptiveSOM(max_rows=50).fit(ratings[0])
    assert (model.n_rows_, model.hits_.sum(), len(model.labels_)) == (50, 400, 400)


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(1, 9)), min_size=1, max_size=8))
def test_no_other_cuts_leave_less_variance_within_tiers(groups):
    scores, counts = np.array(sorted(groups, reverse=True)).T

    def within(tiers):
        means = {t: np.average(scores[tiers == t], weights=counts[tiers == t]) for t in set(tiers)}
        return counts @ (scores - [means[tier] for tier in tiers]) ** 2

    tiers = merge_into_tiers(scores, counts, 3)
    assert tiers[0] == 1
    assert set(np.diff(tiers)) <= {0, 1}
    assert len(set(zip(scores, tiers, strict=True))) == len(set(scores))
    for cuts in combinations(range(1, len(scores)), tiers.max() - 1):
        assert within(tiers) <= within(np.searchsorted(cuts, range(len(scores)), "right")) + 1e-6
