"""How sure a score is: moderated intervals, shrinkage, and means of several scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from models_engine.arrays import Array, Floats, Ints
from models_engine.scales import Scale

PRIOR_DF = 30
#: The upper end of a two-sided 95% interval.
LEVEL = 0.975


@dataclass(frozen=True, eq=False)
class Spread:
    """A score (S,) with its standard error and the half-width of its 95% interval."""

    score: Floats
    se: Floats
    margin: Floats


def pooled_variance(squares: Floats, counts: Ints, step: float) -> float:
    """The variance of ballots within a subject; NaN if no subject has two."""
    df = int((counts - 1).sum())
    # If every ballot agrees, allow for one that might have differed by a `step` of the scale.
    return max(float(squares.sum()) / df, step**2 / (df + 1)) if df else np.nan


def moderate(scores: Floats, squares: Floats, counts: Ints, pooled: float) -> Spread:
    """Pull each subject's variance towards the pooled one, as if by `PRIOR_DF` more ballots."""
    df = PRIOR_DF + counts - 1
    se = np.sqrt((PRIOR_DF * pooled + squares) / df / counts)
    # The prior cannot lend more degrees of freedom than the whole campaign has.
    distinct, which = np.unique(np.minimum(df, (counts - 1).sum()), return_inverse=True)
    return Spread(scores, se, se * stdtrit(distinct, LEVEL)[which])


def between_variance(spread: Spread) -> float:
    """The variance of subjects' true scores, by DerSimonian and Laird's moments; NaN under two."""
    if len(spread.score) < 2 or np.isnan(spread.se).any():
        return np.nan
    w = spread.se**-2
    excess = (w * (spread.score - np.average(spread.score, weights=w)) ** 2).sum() - (len(w) - 1)
    return max(float(excess / (w.sum() - (w**2).sum() / w.sum())), 0)


def shrink(spread: Spread, between: float) -> Spread:
    """Empirical Bayes, with Morris's allowance for the prior being estimated from few subjects."""
    size = len(spread.score)
    if np.isnan(spread.se).any():
        return Spread(spread.se, spread.se, spread.se)
    if size <= 3:
        return spread
    noise = spread.se**2
    gap = np.average(spread.score, weights=1 / (noise + between)) - spread.score
    pull = (size - 3) / (size - 1) * noise / (noise + between)
    se = np.sqrt(noise * (1 - pull * (size - 1) / size) + 2 / (size - 3) * (pull * gap) ** 2)
    return Spread(spread.score + pull * gap, se, spread.margin * se / spread.se)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float | None
    high: float | None
    n: int


def group_mean(
    scores: Sequence[float | None] | Array,
    se: Sequence[float | None] | Array | None = None,
    scale: Scale | None = None,
) -> Estimate | None:
    """The mean over a department's or a teacher's teachings, with a 95% interval.

    The interval comes from how much the teachings differ, and is never narrower than their own
    standard errors allow. None and NaN scores are left out; None if none is left.
    """
    values = np.asarray(scores, dtype=float)
    errors = np.zeros(len(values)) if se is None else np.nan_to_num(np.asarray(se, dtype=float))
    errors, values = errors[~np.isnan(values)], values[~np.isnan(values)]
    n = len(values)
    if not n:
        return None
    mean = float(values.mean())
    margin = stdtrit(PRIOR_DF, LEVEL) * np.sqrt((errors**2).sum()) / n
    if n > 1:
        margin = max(margin, stdtrit(n - 1, LEVEL) * values.std(ddof=1) / np.sqrt(n))
    elif not margin:
        return Estimate(mean, None, None, n)
    low, high = mean - float(margin), mean + float(margin)
    if scale and not scale.is_measured:
        low, high = max(low, scale.lowest), min(high, scale.highest)
    return Estimate(mean, low, high, n)


def compare(
    low: float | None, high: float | None, reference: float
) -> Literal["above", "below", "indistinguishable"]:
    """Where a score's interval lies against a reference, such as the department's mean."""
    if low is not None and low > reference:
        return "above"
    if high is not None and high < reference:
        return "below"
    return "indistinguishable"
