"""Rounding, grades, and carrying a score from one scale to another."""

from collections.abc import Sequence
from typing import Any, overload

import numpy as np

from models_engine.arrays import Array, Floats, Ints
from models_engine.notes import EngineError
from models_engine.scales import Scale

#: 52.495 is stored a little under itself, and must still round up.
TOLERANCE = 1e-9


@overload
def round_half_up(value: float, places: int = 2) -> float: ...
@overload
def round_half_up(value: Array, places: int = 2) -> Floats: ...
def round_half_up(value: Any, places: int = 2) -> Any:
    rounded = np.floor((np.asarray(value) + TOLERANCE) * 10**places + 0.5) / 10**places
    return rounded if rounded.ndim else float(rounded)


def round_to_total(parts: Sequence[float], total: float, places: int = 2) -> list[float]:
    """Round parts so that they add up to their rounded total, by the largest remainders."""
    units = (np.asarray(parts, dtype=float) + TOLERANCE) * 10**places
    whole = np.floor(units)
    short = round(round_half_up(total, places) * 10**places - whole.sum())
    whole[np.argsort(whole - units, kind="stable")[: max(short, 0)]] += 1
    return [float(part) for part in whole / 10**places]


@overload
def grade_of(score: float, cutoffs: Sequence[float]) -> int: ...
@overload
def grade_of(score: Array, cutoffs: Sequence[float]) -> Ints: ...
def grade_of(score: Any, cutoffs: Sequence[float]) -> Any:
    """The index of the grade that the score earns as shown: 0 is best, −1 is no grade."""
    shown = np.asarray(round_half_up(np.asarray(score, dtype=float)))
    missed = (shown[..., None] < np.asarray(cutoffs) - TOLERANCE).sum(axis=-1)
    grade = np.where(np.isnan(shown) | (not len(cutoffs)), -1, missed)
    return grade if grade.ndim else int(grade)


@overload
def convert_score(score: float, source: Scale, target: Scale) -> float: ...
@overload
def convert_score(score: Array, source: Scale, target: Scale) -> Floats: ...
def convert_score(score: Any, source: Scale, target: Scale) -> Any:
    """Map piecewise-linearly through matching cut-offs, so that a score keeps its grade.

    Where one scale has more grades, the lowest cut-offs are matched with each other and the rest
    from the top down: the lowest grade always stays the lowest.
    """
    if source.is_measured or target.is_measured:
        raise EngineError("bad_choice", field="scale", choices="a scale with options")
    shared = min(len(source.cutoffs), len(target.cutoffs))

    def knots(scale: Scale) -> list[float]:
        matched = (*scale.cutoffs[: shared - 1], scale.cutoffs[-1]) if shared else ()
        return [scale.lowest, *matched[::-1], scale.highest]

    converted = np.interp(score, knots(source), knots(target))
    return converted if np.ndim(converted) else float(converted)
