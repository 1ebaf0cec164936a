"""What the four papers report, with their own settings.

The papers omit their rows, so these are drawn from public ratings or simulated, with seeds 0 to 19
and none picked.
"""

from itertools import islice

import numpy as np
import pytest

from models_engine.learners.bp import RelativeErrorBP
from models_engine.learners.eda import EdaBP
from models_engine.learners.som import AdaptiveSOM

SEEDS = range(20)

# Table 3 of Yan et al. (2023), from Excellent to Fail.
STANDARD_SAMPLES = np.array(
    [
        [5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5],
        [5, 5, 5, 4, 5, 5, 5, 4, 5, 5, 4, 5, 4, 4, 4, 4, 5, 4, 4, 5],
        [5, 5, 4, 3, 4, 4, 4, 4, 4, 4, 4, 4, 3, 3, 3, 3, 4, 4, 3, 4],
        [4, 4, 4, 3, 4, 4, 3, 3, 3, 4, 3, 4, 2, 2, 2, 2, 3, 3, 2, 4],
        [4, 4, 3, 2, 4, 2, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 2, 2, 1, 3],
    ]
)


def mape(predicted, actual):
    return np.abs(predicted / actual - 1).mean()


def median_is_under(limit, error_of, seeds=SEEDS):
    """Once most of the seeds are under the limit, the others cannot move the median over it."""
    needed = len(seeds) // 2 + 1
    return len(list(islice((seed for seed in seeds if error_of(seed) < limit), needed))) == needed


def test_paper_1_errs_by_under_a_tenth_from_25_rows(class_means):
    X, y = class_means
    drawn = (np.random.default_rng(seed).choice(len(y), 30, replace=False) for seed in SEEDS)
    splits = [np.split(rows, [25]) for rows in drawn]

    def error_of(seed):
        train, test = splits[seed]
        model = RelativeErrorBP.paper1(seed=seed).fit(X[train], y[train])
        return mape(model.predict(X[test]), y[test])

    of_the_mean = np.median([mape(y[train].mean(), y[test]) for train, test in splits])
    assert median_is_under(min(0.1, of_the_mean), error_of)


def test_paper_2_relearns_a_weighted_score_from_20_rows():
    """Twelve indicators, any two of which correlate by 0.64."""

    def largest_error(seed):
        rng = np.random.default_rng(seed)
        X = 70 + 8 * rng.normal(size=(25, 1)) + 6 * rng.normal(size=(25, 12))
        y = (X - X.min(axis=0)) / np.ptp(X, axis=0) @ rng.dirichlet([8] * 12)
        model = RelativeErrorBP.paper2(seed=seed).fit(X[:20], y[:20])
        return np.abs(model.predict(X[20:]) - y[20:]).max() / np.ptp(y)

    assert median_is_under(0.2, largest_error)


@pytest.mark.parametrize(
    ("make", "seeds"), [(EdaBP.published, SEEDS), (EdaBP, SEEDS[:5])], ids=["published", "default"]
)
def test_paper_3_is_over_95_percent_accurate_on_held_out_rows(class_means, make, seeds):
    X, y = class_means

    def error_of(seed):
        test = np.random.default_rng(seed).permutation(len(y)) % 5 == 0
        return mape(make(seed=seed).fit(X[~test], y[~test]).predict(X[test]), y[test])

    assert median_is_under(0.05, error_of, seeds)


def draw_around_standard_samples(seed):
    """60 training and 10 test rows: normal noise of 0.4 points, rounded to the five grades."""
    tiers = np.arange(70) % 5 + 1
    noise = np.random.default_rng(seed).normal(0, 0.4, (70, 20))
    X = np.clip(np.round(STANDARD_SAMPLES[tiers - 1] + noise), 1, 5)
    return X[:60], X[60:], tiers[60:]


@pytest.mark.parametrize("make", [AdaptiveSOM.published, AdaptiveSOM], ids=["published", "default"])
def test_paper_4_puts_test_rows_in_the_tier_they_came_from(make):
    right = []
    for seed in SEEDS:
        train, test, tiers = draw_around_standard_samples(seed)
        right.append(make(seed=seed).fit(train).predict(test) == tiers)
    assert np.mean(right) >= 0.95


def test_paper_4_batch_map_stops_well_before_the_epoch_limit():
    for seed in SEEDS:
        model = AdaptiveSOM(seed=seed).fit(draw_around_standard_samples(seed)[0])
        assert model.converged_
        assert model.n_iter_ <= model.max_iter / 4
