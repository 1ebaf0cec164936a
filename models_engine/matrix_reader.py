"""Read a pairwise comparison matrix as people type it."""

import re
import unicodedata
from itertools import combinations
from math import floor, inf, isfinite, isnan, nan
from typing import Any

import numpy as np

from models_engine.arrays import Floats
from models_engine.notes import EngineError

#: The random index is tabulated up to this size.
MAX_SIZE = 15

# 0.33, 0.16, 0.167 and so on: a fraction of the 1–9 scale, rounded or cut short.
_FRACTIONS = {
    floor(10**places / k + half) / 10**places: 1 / k
    for k in range(2, 10)
    for places in (2, 3, 4, 5, 6)
    for half in (0, 0.5)
}


def format_ratio(value: float) -> str:
    """3 as "3" and 0.333… as "1/3"."""
    return f"1/{1 / value:.3g}" if value < 1 - 1e-9 else f"{value:.3g}"


def read_matrix(matrix: Any) -> Floats:
    """Give an exactly reciprocal (n, n) array, or raise an `EngineError` that names the cell.

    Takes rows of numbers or of text such as "1/3", a data frame, or one block of text. A blank
    cell is filled from the cell opposite. Only a computed matrix may go beyond the 1–9 scale.
    """
    rows = _split(matrix) if isinstance(matrix, str) else matrix
    if hasattr(rows, "to_numpy"):
        rows = rows.to_numpy(dtype=object, na_value=None)
    if hasattr(rows, "tolist"):
        rows = rows.tolist()
    try:
        size = len(rows)
        square = size > 0 and all(not isinstance(row, str) and len(row) == size for row in rows)
    except TypeError:
        square = False
    if not square:
        raise EngineError("matrix_not_square")
    if size > MAX_SIZE:
        raise EngineError("matrix_too_large", limit=MAX_SIZE)
    if _is_computed(rows):
        return np.array(rows, dtype=float)
    cells = [[_cell(v, i + 1, j + 1) for j, v in enumerate(row)] for i, row in enumerate(rows)]
    result = np.ones((size, size))
    for i, j in combinations(range(size), 2):
        result[i, j] = _reconcile(cells[i][j], cells[j][i], i + 1, j + 1)
        result[j, i] = 1 / result[i, j]
    return result


def _is_computed(rows: Any) -> bool:
    """Numbers that are reciprocal to the last digits, such as ratios of known weights."""
    if not all(isinstance(v, int | float) and 1e-6 <= v <= 1e6 for row in rows for v in row):
        return False
    table = np.array(rows, dtype=float)
    return bool(np.abs(table * table.T - 1).max() < 1e-12)


def _split(text: str) -> list[list[str]]:
    text = re.sub(r"\] *(?:, *)?\[", "\n", unicodedata.normalize("NFKC", text))
    text = re.sub(r" ?/ ?", "/", re.sub(r"[\[\]]", "", text))
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        lines = lines[0].strip("; ").split(";")
    lines = [line.strip(" ").rstrip(";,") for line in lines]
    for separator in ("\t", ";", ","):
        if all(separator in line for line in lines):
            return [line.split(separator) for line in lines]
    return [line.split() for line in lines]


def _cell(value: Any, row: int, column: int) -> float:
    if value is None or (isinstance(value, float) and isnan(value)) or not str(value).strip():
        return nan
    where = {"row": row, "column": column, "value": str(value).strip()[:20]}
    text = unicodedata.normalize("NFKC", str(value)).replace(",", ".")
    top, *bottom = re.split("[/⁄:]", text, maxsplit=1)
    try:
        number = float(top) / (float(bottom[0]) if bottom else 1)
    except (ValueError, ZeroDivisionError):
        number = inf
    if not isfinite(number):
        raise EngineError("cell_not_number", **where)
    number = _FRACTIONS.get(number, number)
    if row == column and abs(number - 1) > 1e-9:
        raise EngineError("cell_diagonal", row=row, column=column)
    if not 1 / 9 - 1e-6 <= number <= 9 + 1e-6:
        raise EngineError("cell_out_of_range", **where)
    return number


def _reconcile(upper: float, lower: float, row: int, column: int) -> float:
    if isnan(upper) and isnan(lower):
        raise EngineError("cell_empty", row=row, column=column)
    if isnan(upper) or isnan(lower):
        return 1 / lower if isnan(upper) else upper
    # Rounding costs the smaller number more of its precision, so the larger one decides.
    if abs(min(upper, lower) - 1 / max(upper, lower)) >= 0.01:
        raise EngineError(
            "cell_not_reciprocal",
            row=column,
            column=row,
            value=format_ratio(lower),
            opposite=format_ratio(upper),
            expected=format_ratio(1 / upper),
        )
    return upper if upper >= lower else 1 / lower
