"""Check a study's input, and read its answers as codes or as points."""

from collections.abc import Sequence

import numpy as np

from models_engine.arrays import Array, Flags, Floats
from models_engine.notes import EngineError, refuse_cells
from models_engine.scales import MISSING, Scale
from models_engine.study import Indicator, Study

#: Beyond this, a measured value's square could overflow in the networks' arithmetic.
LARGEST_MEASURE = 1e15


def check_study(study: Study) -> None:
    """Raise an `EngineError` for the first thing that is of the wrong shape or off its scale."""
    rows, size = len(study.answers), study.size
    expected = [
        ("answers", study.answers, (rows, len(study.items))),
        *((name, getattr(study, name), (rows,)) for name in ("subject", "overall")),
        *((n, getattr(study, n), (size,)) for n in ("teacher", "department", "invited", "label")),
        *((group.name, group.scores, (size,)) for group in study.raters),
    ]
    for name, array, shape in expected:
        if array is not None and np.shape(array) != shape:
            raise EngineError("bad_shape", field=name, found=np.shape(array), expected=shape)
    if study.subject is not None:
        stray = (study.subject < 0) | (study.subject >= size) | (study.subject % 1 != 0)
        if stray.any():
            raise EngineError("bad_subject", row=stray.argmax() + 1)
    check_answers(study.answers, study.scale, study.items)
    if study.overall is not None:
        check_answers(study.overall[:, None], study.scale, [Indicator("overall")])
    if study.label is not None:
        label = np.asarray(study.label, dtype=float)[:, None]
        check_answers(label, study.label_scale or study.scale, [Indicator("label")])
    for group in study.raters:
        scores = np.asarray(group.scores, dtype=float)
        if (bad := _outside(scores, *_limits(group.scale, Indicator(group.name)))).any():
            raise EngineError("bad_rater_score", group=group.name, value=scores[bad][0])


def check_answers(answers: Array, scale: Scale, items: Sequence[Indicator]) -> None:
    lowest, highest = np.array([_limits(scale, item) for item in items]).T
    if are_codes(answers, scale):
        bad = (answers >= len(scale.options)) & (answers != MISSING)
    else:
        bad = _outside(answers, lowest, highest)
    refuse_cells(bad, answers, names=[item.code for item in items])


def _limits(scale: Scale, item: Indicator) -> tuple[float, float]:
    if not scale.is_measured:
        return scale.lowest, scale.highest
    if item.bounds and not -LARGEST_MEASURE <= item.bounds[0] < item.bounds[1] <= LARGEST_MEASURE:
        raise EngineError("bad_range", indicator=item.code)
    return item.bounds or (-LARGEST_MEASURE, LARGEST_MEASURE)


def _outside(values: Array, lowest: Floats | float, highest: Floats | float) -> Flags:
    return (values < lowest - 1e-9) | (values > highest + 1e-9)


def are_codes(answers: Array, scale: Scale) -> bool:
    return answers.dtype == np.uint8 and not scale.is_measured


def is_given(answers: Array, scale: Scale) -> Flags:
    given: Flags = answers != MISSING if are_codes(answers, scale) else ~np.isnan(answers)
    return given


def to_points(answers: Array, scale: Scale, reverse: bool = False) -> Floats:
    """Points, with NaN for no answer. `reverse` swaps the best option for the worst, and so on."""
    points = scale.points[::-1] if reverse else scale.points
    if are_codes(answers, scale):
        table = np.full(MISSING + 1, np.nan)
        table[: len(points)] = points
        return table.take(answers)
    if reverse and points:
        return np.interp(answers, scale.points, points)
    return np.asarray(answers, dtype=float)


def compact(answers: Array, scale: Scale) -> Array:
    """Codes if every answer is an option, else floats: equal answers always get equal bytes."""
    if are_codes(answers, scale):
        return answers
    if scale.is_measured:
        return same_bytes(answers)
    codes = np.empty(answers.shape, dtype=np.uint8)
    for line, values in zip(codes, answers, strict=True):
        given = is_given(values, scale)
        line[:] = np.where(given, np.searchsorted(scale.points[:-1], values), MISSING)
        if (given & (to_points(line, scale) != values)).any():
            return same_bytes(answers)
    return codes


def same_bytes(values: Array) -> Floats:
    """NaN has many bit patterns and zero has two; keep one of each."""
    return np.where(np.isnan(values), np.nan, values.astype(float) + 0.0)
