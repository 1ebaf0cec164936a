"""From ballots to each subject's weighted score: exclusion, trimming and weighted means.

Every figure per item covers all ballots, whatever the policy leaves out of the score. Otherwise
subtracting it from the answer counts, or from another run's, would show the ballots left out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from models_engine.answers import check_answers, is_given, to_points
from models_engine.arrays import Array, Flags, Floats, Ints, ratio, zero_filled
from models_engine.ballots import Ballots
from models_engine.grading import TOLERANCE
from models_engine.notes import EngineError, Note, note
from models_engine.rules import Rules
from models_engine.scales import Scale
from models_engine.study import Indicator, leaves
from models_engine.weighting import Hierarchy, Weights

# Entropy gives a constant column no weight, yet a row that has nothing else still needs a score.
_LEAST_WEIGHT = 1e-200


@dataclass(frozen=True, eq=False)
class Tally:
    weights: Weights
    ballot_scores: Floats  # (B,)
    counted: Flags  # (B,) neither excluded nor trimmed
    one_answer: Ints  # (S,)
    excluded: Ints  # (S,)
    trimmed: Ints  # (S,)
    stages: Floats  # (S, 4) the mean: of all ballots, after exclusion, after trimming, weighted
    squares: Floats  # (S,) winsorised sum of squares of the ballots' scores
    item_means: Floats  # (S, J)
    contributions: Floats  # (S, J)
    notes: list[Note]

    @property
    def weighted(self) -> Floats:
        return self.stages[:, -1]


def tally_ballots(ballots: Ballots, hierarchy: Hierarchy, rules: Rules) -> Tally:
    alike = ballots.one_answer()
    one_answer = ballots.total(alike)
    excludes = (ballots.sizes - one_answer >= rules.threshold) & rules.exclude_one_answer
    included = ~(alike & excludes[ballots.subject])
    everyone = np.ones(len(ballots), dtype=bool)
    item_means = ballots.item_means(everyone)
    means_included = item_means if included.all() else ballots.item_means(included)
    weights = hierarchy.weigh(means_included, ballots.study.scale)

    counting = hierarchy.counting
    effective = np.maximum(weights.final, _LEAST_WEIGHT) * counting
    plain, scores = np.empty((2, len(ballots)))
    for rows in ballots.chunks():
        points = ballots.points(rows)
        plain[rows] = weighted_means(points, counting.astype(float))
        scores[rows] = weighted_means(points, effective)
    counted, winsorised = _trim(ballots, scores, included, rules.trim)

    stages = [ballots.mean(plain, among) for among in (everyone, included, counted)]
    deviations = winsorised - ballots.mean(winsorised, included)[ballots.subject]
    weighted = ballots.mean(scores, counted)

    notes = list(weights.notes)
    if alike.any():
        notes.append(note("one_answer_ballots", count=alike.sum(), total=len(ballots)))
    if rules.exclude_one_answer and (spared := (~excludes & (one_answer > 0)).sum()):
        notes.append(note("exclusion_skipped", count=spared))
    return Tally(
        weights=weights,
        ballot_scores=scores,
        counted=counted,
        one_answer=one_answer,
        excluded=ballots.total(~included),
        trimmed=ballots.total(included & ~counted),
        stages=np.column_stack([*stages, weighted]),
        squares=ballots.total(deviations**2 * included),
        item_means=item_means,
        contributions=_contributions(ballots, item_means, effective, weighted),
        notes=notes,
    )


def _contributions(ballots: Ballots, means: Floats, weights: Floats, score: Floats) -> Floats:
    """(S, J) parts of the score, worked out from figures that a report shows anyway.

    Sharing out each ballot's own score would count the answers of a ballot with gaps for more than
    the others', and comparing that with the item means would show them.
    """
    answers = [ballots.total(is_given(column, ballots.study.scale)) for column in ballots.given]
    shares = np.column_stack(answers) * weights
    shares /= shares.sum(axis=1, keepdims=True)
    parts = shares * zero_filled(means)
    contributions: Floats = parts + shares * (score - parts.sum(axis=1))[:, None]
    return contributions


def weighted_means(points: Floats, weights: Floats) -> Floats:
    """Each row's weighted mean over the cells that it has."""
    given = ~np.isnan(points)
    # Unlike a matrix product, this gives equal rows equal bits wherever they stand.
    answered = (given * weights).sum(axis=-1)
    return ratio((zero_filled(points) * weights).sum(axis=-1), answered)


def _trim(ballots: Ballots, scores: Floats, included: Flags, share: float) -> tuple[Flags, Floats]:
    """Which ballots are left, and the scores with each end pulled in to the last one left."""
    sizes = ballots.total(included)
    cut = np.floor(sizes * share + TOLERANCE).astype(np.int64)
    if not cut.any():
        return included, scores
    rows = np.flatnonzero(included)
    rows = rows[np.lexsort((scores[rows], ballots.subject[rows]))]
    first, last = np.cumsum(sizes) - sizes + cut, np.cumsum(sizes) - 1 - cut
    place, subject = np.arange(len(rows)), ballots.subject[rows]
    counted = np.zeros(len(ballots), dtype=bool)
    counted[rows] = (place >= first[subject]) & (place <= last[subject])
    ends = scores[rows[first]][ballots.subject], scores[rows[last]][ballots.subject]
    return counted, np.clip(scores, *ends)


def score_rating(
    scale: Scale, indicators: Sequence[Indicator], answers: Array, rules: Rules | None = None
) -> Any:
    """Score one named rating (J,) as a float, or several (B, J) as an array; NaN if blank.

    The weights are those of `rules` before any entropy: equal, unless it sets them by hand or
    holds judgements of these indicators. Answers are read as in `Study`.
    """
    items = leaves(indicators)
    table = np.atleast_2d(answers)
    if table.shape[1:] != (len(items),):
        raise EngineError("bad_shape", field="answers", found=table.shape, expected=len(items))
    weights = Hierarchy(indicators, rules or Rules()).weigh(np.empty((0, len(items))), scale)
    check_answers(table, scale, items)
    points = [to_points(table[:, j], scale, item.reverse) for j, item in enumerate(items)]
    scores = weighted_means(np.column_stack(points), weights.final)
    return scores if np.ndim(answers) == 2 else float(scores[0])
