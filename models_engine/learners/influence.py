"""Which indicators drive a network's prediction."""

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, require, sample_rows
from .regressor import NetworkRegressor

MAX_ROWS = 1000


def indicator_influence(model: NetworkRegressor, X: ArrayLike) -> Array:
    """(indicators,) shares that sum to 1; equal shares if nothing moves the prediction.

    An indicator's influence is how far the prediction moves, on average over the rows, when that
    indicator alone goes from half a standard deviation lower to half a standard deviation higher.
    """
    table = model.checked_table(X)
    require(len(table), "Influence needs at least one row.")
    rows = sample_rows(np.arange(len(table)), MAX_ROWS, np.random.default_rng(model.seed))
    filled = model.scaler_.fill(table[rows])
    moves = np.array(
        [
            np.abs(model.predict(filled + step) - model.predict(filled - step)).mean()
            for step in np.diag(model.scaler_.deviation / 2)
        ]
    )
    return moves / moves.sum() if moves.any() else np.full(len(moves), 1 / len(moves))
