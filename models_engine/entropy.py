"""Entropy weights: an indicator that tells subjects apart counts for more."""

import numpy as np
from numpy.typing import ArrayLike

from models_engine.arrays import (
    MAX_MAGNITUDE,
    Floats,
    as_numbers,
    column_range,
    ratio,
    shares,
    zero_filled,
)
from models_engine.notes import EngineError, refuse_cells

SHIFT = 0.0001
#: With fewer teachings than this, entropy says nothing reliable about ratings.
MIN_TEACHINGS = 10


def entropy_weights(X: ArrayLike, scaling: str = "minmax") -> Floats:
    """The published method on rows × indicators, with NaN for a missing cell. Adds up to 1."""
    if scaling not in ("minmax", "none"):
        raise EngineError("bad_choice", field="scaling", choices="minmax, none")
    try:
        table = as_numbers(X).astype(float)
    except (TypeError, ValueError) as error:
        raise EngineError("not_numbers", field="X") from error
    if table.ndim != 2 or not table.size:
        raise EngineError("bad_shape", field="X", found=table.shape, expected="rows × columns")
    refuse_cells(np.abs(table) > MAX_MAGNITUDE, table)
    if scaling == "none":
        refuse_cells(table < 0, table, "negative_value")
        return shares(divergence(table))
    return shares(minmax_divergence(table))


def minmax_divergence(table: Floats) -> Floats:
    lowest, span = column_range(table)
    return divergence(ratio(table - lowest, span) + SHIFT)


def rating_divergence(means: Floats, lowest: float, highest: float) -> Floats:
    """On the scale's fixed range, which no single answer can stretch."""
    if len(means) < MIN_TEACHINGS:
        return np.zeros(means.shape[1])
    return divergence((means - lowest) / (highest - lowest) + SHIFT)


def divergence(table: Floats) -> Floats:
    """1 − entropy of each column, over the cells that it has; 0 for a constant column."""
    p = zero_filled(ratio(table, np.nansum(table, axis=0)))
    information = -(p * np.log(np.where(p > 0, p, 1))).sum(axis=0)
    rows = np.maximum((~np.isnan(table)).sum(axis=0), 2)
    _, span = column_range(table)
    return np.where(span > 0, np.maximum(1 - information / np.log(rows), 0), 0)


def bounded_shares(divergences: Floats) -> Floats:
    """Shares in which no item counts under half or over twice the average divergence."""
    return shares(np.clip(shares(divergences) * len(divergences), 0.5, 2))
