"""Puts indicators on a common footing and fills in missing answers."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from models_engine.arrays import MAX_MAGNITUDE

from .inputs import Array, require

Scaling = Literal["standard", "unit", "symmetric"]


def offset_and_unit(
    scaling: Scaling, mean: Array, deviation: Array, low: Array, high: Array
) -> tuple[Array, Array]:
    """For z-scores, the range 0 to 1, or the range −1 to 1."""
    if scaling == "standard":
        return mean, deviation
    if scaling == "unit":
        return low, high - low
    return (low + high) / 2, (high - low) / 2


def _reciprocal(values: Array) -> Array:
    result: Array = np.divide(1, values, out=np.zeros_like(values), where=values > 0)
    return result


@dataclass(frozen=True)
class Scaler:
    """Each field has one entry per indicator. One that never varied is scaled to 0."""

    offset: Array
    unit: Array
    mean: Array
    deviation: Array
    slope: Array
    answered: Array

    @classmethod
    def fit(cls, table: Array, scaling: Scaling) -> Self:
        columns = np.array(table.T, dtype=np.float64, order="C")
        low, high = np.fmin.reduce(columns, axis=1), np.fmax.reduce(columns, axis=1)
        answered = ~np.isnan(low)
        require(answered.any(), "The table has no answers to learn from.")
        missing = np.isnan(columns)
        gaps = missing.any()
        counts = np.maximum(len(table) - (missing.sum(axis=1) if gaps else 0), 1)
        if gaps:
            columns[missing] = 0
        mean = columns.sum(axis=1) / counts
        columns -= mean[:, None]
        if gaps:
            columns[missing] = 0
        # Means of equal answers can differ in their last bits, which is not variation.
        varies = high - low > 1e-12 * np.maximum(np.abs(low), np.abs(high)) + 1 / MAX_MAGNITUDE
        deviation = np.sqrt(np.einsum("ij,ij->i", columns, columns) / counts) * varies
        mean = np.where(varies, mean, np.where(answered, low, mean[answered].mean()))
        low, high = np.where(varies, low, mean), np.where(varies, high, mean)

        # The regression of each indicator's z-score on the mean z-score of the others.
        inverse = _reciprocal(deviation)
        total = inverse @ columns
        with_total, own = columns @ total * inverse, counts * varies
        others = total @ total - 2 * with_total + own
        slope = (with_total - own) * (varies.sum() - 1) / np.maximum(others, 1e-6)
        offset, unit = offset_and_unit(scaling, mean, deviation, low, high)
        return cls(offset, unit, mean, deviation, np.clip(slope, -1.5, 1.5), answered)

    def fill(self, table: Array) -> Array:
        """Replace each missing answer by what the rest of its row suggests."""
        missing = np.isnan(table)
        if not missing.any():
            return table
        centred = np.where(missing, 0, table - self.mean)
        informative = ~missing @ (self.deviation > 0).astype(np.float64)
        level = centred @ _reciprocal(self.deviation) / np.maximum(informative, 1)
        guess = np.multiply.outer(level, self.slope * self.deviation)
        guess += self.mean
        return np.where(missing, guess, table)

    def transform(self, table: Array) -> Array:
        """(rows, indicators) float32 with no NaN."""
        scaled = self.fill(table) - self.offset
        scaled *= _reciprocal(self.unit)
        # A new row far outside the training range must not overflow float32.
        result: Array = np.clip(scaled, -1e6, 1e6, out=scaled).astype(np.float32)
        return result

    def restore(self, scaled: Array) -> Array:
        result: Array = scaled * self.unit + self.offset
        return result
