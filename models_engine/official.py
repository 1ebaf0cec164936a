"""From the models' scores to the official one, with its interval, rank, grade and working."""

from collections.abc import Mapping, Sequence

import numpy as np

from models_engine.arrays import Array, Flags, ratio
from models_engine.ballots import Ballots
from models_engine.blending import Blend
from models_engine.grading import TOLERANCE, grade_of, round_half_up
from models_engine.ranking import award_grades, rank_range, rank_within
from models_engine.rules import Rules
from models_engine.study import Study
from models_engine.tally import Tally
from models_engine.uncertainty import Spread


def low_response(study: Study, received: Array, rules: Rules) -> Flags:
    if study.invited is None or study.is_table:
        return np.zeros(study.size, dtype=bool)
    low: Flags = ratio(received, np.asarray(study.invited)) < rules.min_response_rate - TOLERANCE
    return low


def settle(
    ballots: Ballots,
    tally: Tally,
    spreads: Mapping[str, Spread],
    official: str,
    blend: Blend,
    ranked: Flags,
    cutoffs: Sequence[float],
    quotas: Sequence[float],
) -> dict[str, Array]:
    """The columns of `Subjects` that follow from the official score."""
    study, students, shrunken = ballots.study, spreads[official], spreads["shrunken"]
    share = blend.shares[:, 0]
    exact = blend.apply(students.score)
    score = round_half_up(exact)
    low, high = (
        round_half_up(np.clip(exact + side * share * students.margin, *study.score_range))
        for side in (-1, 1)
    )
    # Rounding the running totals, not the steps, is what makes the steps add up exactly.
    running = round_half_up(np.column_stack([tally.stages, students.score, exact]))
    working = np.diff(running, prepend=0).round(2) + 0.0

    pull = 0 if official == "shrunken" else shrunken.score - tally.weighted
    centre, sd = (exact + share * pull)[ranked], (share * shrunken.se)[ranked]
    ids = np.zeros(study.size) if study.department is None else np.asarray(study.department)
    _, department = np.unique(ids[ballots.source][ranked], return_inverse=True)
    awarded = award_grades(score[ranked], centre, sd, department, cutoffs, quotas)
    rank, _ = rank_within(score[ranked], np.zeros_like(department))
    best, worst = rank_range(rank, centre, sd)
    standing = {
        "grade": awarded.grade,
        "quota_tie": awarded.tie,
        "quota_luck": awarded.luck,
        "rank": rank,
        "rank_best": best,
        "rank_worst": worst,
    }
    return {
        "score": score,
        "exact": exact,
        "low": low,
        "high": high,
        "se": share * students.se,
        "borderline": ranked & (grade_of(low, cutoffs) != grade_of(high, cutoffs)),
        "working": working,
        **{name: scatter(values, ranked, len(score)) for name, values in standing.items()},
    }


def scatter(values: Array, rows: Array, size: int) -> Array:
    """Put `values` at `rows` of a column that otherwise says "no data"."""
    nothing = {"f": np.nan, "i": -1, "b": False}[values.dtype.kind]
    column = np.full((size, *values.shape[1:]), nothing, dtype=values.dtype)
    column[rows] = values
    return column
