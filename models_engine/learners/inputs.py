"""Checks and row handling that every learner applies to what it is given."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from models_engine.arrays import MAX_MAGNITUDE, as_numbers
from models_engine.arrays import Array as Array
from models_engine.notes import Note, note

Callback = Callable[[float], object]
"""Called with the share of a fit that is done. It cancels the fit by raising."""

CHUNK_ROWS = 4096
MAX_COLUMNS = 500


class LearningError(ValueError):
    """Too little or bad data, or a bad setting. The message says which, in English.

    `note` is what a page says in its place, in the reader's language.
    """

    def __init__(self, reason: str, said: Note | None = None) -> None:
        super().__init__(reason)
        self.note = said or note("training_failed")


def require(condition: object, reason: str) -> None:
    """For a programmer's mistakes."""
    if not condition:
        raise LearningError(reason)


def require_suitable(condition: object, code: str, **params: Any) -> None:
    """For what an office's data or settings can cause; `code` is one of `notes.SENTENCES`."""
    if not condition:
        said = note(code, **params)
        raise LearningError(said["text"], said)


def keep_going(done: float) -> None:
    """The callback that never cancels."""


def chunks(count: int, size: int = CHUNK_ROWS) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        array = as_numbers(values)
    except (TypeError, ValueError) as error:
        raise LearningError(f"{name} must hold only numbers, in rows of equal length.") from error
    if array.size and array.dtype.kind == "f":
        ends = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
        if any(abs(float(end)) > MAX_MAGNITUDE for end in ends):
            place = np.argwhere(np.abs(array) > np.float64(MAX_MAGNITUDE))[0] + 1
            where = f"row {place[0]}" + (f", column {place[1]}" if len(place) > 1 else "")
            raise LearningError(f"{name} has an infinite or enormous number in {where}.")
    return array


def as_table(X: ArrayLike, columns: int | None = None) -> Array:
    """`X` as (rows, columns) numbers, in which NaN is a missing answer."""
    table = _numbers(X, "The table")
    if table.shape == (columns,):
        table = table[None]  # one row to predict
    require(table.ndim == 2, "The table must have two dimensions: rows and indicators.")
    width = table.shape[1]
    fits = 1 <= width <= MAX_COLUMNS
    require_suitable(fits, "too_many_indicators", limit=MAX_COLUMNS, count=width)
    require(
        columns in (None, width),
        f"The model was trained on {columns} indicators; this table has {width}.",
    )
    return table


def column_names(X: ArrayLike) -> list[str]:
    """A data frame's headers, if they are text."""
    names = list(getattr(X, "columns", ()))
    return names if all(isinstance(name, str) for name in names) else []


def as_column(values: ArrayLike, rows: int, name: str) -> Array:
    column = _numbers(values, name).astype(np.float64, copy=False)
    require(
        column.shape in ((rows,), (rows, 1)),
        f"{name} must have one number for each of the table's {rows} rows.",
    )
    return column.reshape(rows)


def fingerprint(*arrays: Array) -> str:
    """SHA-256 of the shapes and values, whatever their number type or memory layout."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(str(array.shape).encode())
        for rows in chunks(len(array)):
            digest.update(np.ascontiguousarray(array[rows], dtype="<f8").data)
    return digest.hexdigest()


def sample_rows(rows: Array, limit: int, rng: np.random.Generator) -> Array:
    """At most `limit` of the row numbers, in their order."""
    return rows if len(rows) <= limit else np.sort(rng.choice(rows, limit, replace=False))


def distinct_rows(table: Array, target: Array | None = None) -> tuple[Array, Array]:
    """One row number for each set of identical rows, and the size of each set."""
    # Sorting one random projection is far quicker than sorting rows. Two rows share a key only
    # if they agree to double precision.
    direction = np.random.default_rng(0).uniform(1, 2, table.shape[1] + 1)
    keys = np.einsum("ij,j->i", table, direction[1:])
    if target is not None:
        keys += direction[0] * target
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=-np.inf))
    first = np.minimum.reduceat(order, starts)
    counts = np.zeros(len(table), dtype=np.intp)
    counts[first] = np.diff(starts, append=len(table))
    kept = np.flatnonzero(counts)
    return kept, counts[kept]
