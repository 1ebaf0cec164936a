"""What a run gives back: columns with a row per subject, and a JSON-ready account of the run.

Shapes use S for subjects, J for items, G for groups, K for the scale's options and R for
`Study.raters`. In an array, "no data" is NaN for floats and −1 for whole numbers. A withheld
subject has only `n` and `withheld`: its other figures are "no data" and its flags False.
`Subjects.columns()` and `rows()` turn "no data" into None.
"""

from dataclasses import dataclass, fields
from typing import Any, TypedDict

import numpy as np

from models_engine.arrays import Flags, Floats, Ints, plain
from models_engine.notes import Note
from models_engine.scales import Wording

#: The columns of `Subjects.working`: the plain mean of all ballots, then what each step adds.
STEPS = ("ballots", "exclusion", "trimming", "weights", "model", "blending")


@dataclass(frozen=True, eq=False)
class Subjects:
    """Shapes are (S,) unless stated. Scores are in the scale's points (0–100 on `measured`)."""

    n: Ints  # ballots received
    withheld: Flags  # too few ballots with an answer on them
    counted: Ints  # n − blank − excluded − trimmed
    blank: Ints  # ballots that answer no weighted item
    one_answer: Ints  # ballots with the same answer throughout
    excluded: Ints
    trimmed: Ints  # both ends together
    low_response: Flags

    score: Floats  # official, rounded half up to two decimals: what is shown and graded
    exact: Floats  # the same before rounding
    low: Floats  # 95% interval, rounded likewise; no data in a table
    high: Floats
    se: Floats  # standard error of the official score
    grade: Ints  # index into `Result.grades`, 0 = best
    borderline: Flags  # the interval crosses a cut-off
    tier: Ints  # 1 = best
    rank: Ints  # 1 = best, in the whole study; equal scores share a rank
    rank_best: Ints  # the plausible (95%) range of ranks
    rank_worst: Ints
    quota_luck: Floats  # the chance that the true standing earns another grade; quotas only
    quota_tie: Flags  # tied across a quota's edge, and given the better grade

    weighted: Floats  # each model's score from the students alone, unrounded
    relative_bp: Floats
    eda_bp: Floats
    shrunken: Floats
    overall: Floats  # mean of the overall item

    item_means: Floats  # (S, J) over all ballots; reverse-scored items are turned
    distribution: Ints  # (S, J, K) answers as given, worst option first;
    #                     K = 0 for a table, or if the answers are not all options
    contributions: Floats  # (S, J) adding up to `weighted`
    group_scores: Floats  # (S, G) weighted mean of the group's item means
    rater_scores: Floats  # (S, R) mapped onto the students' scale
    rater_shares: Floats  # (S, 1 + R) students first; adding up to 1
    working: Floats  # (S, 6) see `STEPS`; in whole hundredths, adding up to `score`

    def columns(self, *names: str) -> dict[str, list[Any]]:
        """The named fields, or all, as JSON-ready lists."""
        columns = {}
        for name in names or [field.name for field in fields(self)]:
            array = getattr(self, name)
            if array.dtype.kind == "i" and (array < 0).any():
                array = np.where(array < 0, np.array(None), array)
            columns[name] = plain(array)
        return columns

    def rows(self) -> list[dict[str, Any]]:
        """One JSON-ready dict per subject."""
        columns = self.columns()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


class Account(TypedDict):
    """The run as plain data, with None for "no data". Nothing in it describes a single ballot.

    Models are named relative_bp, eda_bp and som, and the baselines linear and mean.
    """

    #: {"subjects", "scored", "withheld", "ballots", "one_answer", "excluded", "trimmed"};
    #: the last four count scored subjects' ballots only.
    counts: dict[str, int]
    fingerprint: str
    #: The score that is official: `Rules.official`, unless that model had to be skipped.
    official: str
    notes: list[Note]
    #: {"method", "final": {item: w}, "entropy": {item: w}, "ahp": {item: w} | None,
    #:  "groups": {group: w}, "nodes": {node: `Panel.to_data()` plus "children": [code]}}
    weights: dict[str, Any]
    #: {"target": "overall" | "label" | "weighted", "held_out": "teacher" | "subject" | "row",
    #:  "folds", "rows", "total", "tested"}; None if no network ran. "held_out" is None for a
    #: stored model, which may have been trained on the same teachers or ballots.
    training: dict[str, Any] | None
    #: Model or baseline → {"rmse", "mse", "mae", "mape", "rms_relative", "max_error", "bias", "r"}
    #: on held-out rows. Empty if no network ran.
    validation: dict[str, dict[str, float | None]]
    #: Network → how it compares with the baselines.
    verdicts: dict[str, Note]
    #: Model → why it did not run.
    skipped: dict[str, Note]
    #: Network → {"curve": [loss], "convergence": {name: [per generation]} | None, "hidden",
    #:  "hidden_search": [{"hidden", "loss"}], "rows", "importance": {item: share}, "recentred_by",
    #:  "predicted": [{"predicted", "actual", "n"}] (held-out rows in bins)}
    networks: dict[str, dict[str, Any]]
    #: {"shape": [rows, columns], "epochs", "converged", "curve": [change per epoch],
    #:  "quantisation_error", "topographic_error", "stability", "resampled": "ballots" | "rows",
    #:  "neurons": [{"row", "column", "tier", "count", "score"}],
    #:  "tiers": [{"tier", "count", "score", "grade", "stability", "sample": {item: mean}}]}
    som: dict[str, Any] | None
    #: {"alpha", "item_total": {item: r}, "icc", "ballots_needed", "reliability_goal",
    #:  "within_sd", "between_sd"}
    reliability: dict[str, Any]


@dataclass(frozen=True, eq=False)
class Result:
    items: tuple[str, ...]  # codes, in the order of the J columns
    groups: tuple[str, ...]  # codes, in the order of the G columns
    raters: tuple[str, ...]  # names, in the order of the R columns
    grades: tuple[Wording, ...]  # best first; empty if scores are only relative
    cutoffs: tuple[float, ...]  # as applied
    weights: Floats  # (J,) adding up to 1
    subjects: Subjects
    account: Account
    #: The trained models as plain data, with settings and fingerprint, for
    #: `ModelSettings.trained`. None if nothing was trained.
    trained: dict[str, Any] | None
