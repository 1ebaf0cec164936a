"""The engine's array types, and their conversion to data that JSON can hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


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


def ratio(numerator: Array, denominator: Array) -> Floats:
    """Divide, giving NaN ("no data") where the denominator is zero."""
    out = np.full(np.broadcast_shapes(np.shape(numerator), np.shape(denominator)), np.nan)
    np.divide(numerator, denominator, out=out, where=denominator != 0)
    return out
