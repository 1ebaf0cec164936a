"""The engine's array types, and their conversion to data that JSON can hold."""

import sys
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

#: Squares of larger numbers come too close to overflowing.
MAX_MAGNITUDE = 1e100


def plain(value: Any) -> Any:
    """Turn arrays and NumPy numbers, at any depth, into lists and numbers; NaN becomes None."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        if array.dtype.kind == "f" and not (finite := np.isfinite(array)).all():
            array = array.astype(object)
            array[~finite] = None
        return array.tolist()
    return value


def as_numbers(values: ArrayLike) -> Array:
    """Lists, arrays or pandas objects, with NaN for what is missing; else a Type- or ValueError.

    A numeric type stays as it is, so that a large table of codes is never copied.
    """
    if is_masked(values):  # `asarray` would drop the mask
        values = np.ma.filled(np.ma.asarray(values, dtype=float), np.nan)
    array = np.atleast_1d(np.asarray(values))
    if array.dtype.kind in "iuf":
        return array
    if array.dtype == object and (pandas := sys.modules.get("pandas")):  # NumPy does not know NA
        array = np.where(pandas.isna(array), np.nan, array)
    return array.astype(np.float64, casting="safe" if array.dtype.kind in "cmM" else "unsafe")


def is_masked(values: object) -> bool:
    return isinstance(values, np.ndarray) and hasattr(values, "mask")


def ratio(numerator: Array, denominator: Array) -> Floats:
    """Divide, giving NaN ("no data") where the denominator is zero."""
    out = np.full(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)), np.nan)
    np.divide(numerator, denominator, out=out, where=denominator != 0)
    return out


def shares(values: Floats) -> Floats:
    """Scale to add up to 1; all zeros share equally."""
    total = values.sum()
    return values / total if total > 0 else np.ones(len(values)) / max(len(values), 1)


def column_range(table: Floats) -> tuple[Floats, Floats]:
    """Each column's lowest value and span, ignoring NaN. An empty column has a span of 0."""
    lowest = np.fmin.reduce(table, axis=0, initial=np.nan)
    span = np.fmax.reduce(table, axis=0, initial=np.nan) - lowest
    # Equal means can differ in their last bits, which scaling would blow up to the full range.
    return lowest, np.where(span > 1e-12 * np.abs(lowest), span, 0)


def zero_filled(values: Floats) -> Floats:
    return np.where(np.isnan(values), 0, values)
