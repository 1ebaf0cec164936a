"""Judge a network on rows that it has not seen, beside the mean and a ridge regression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from models_engine.arrays import Flags, Floats, Ints, ratio
from models_engine.learners.scaling import Scaler
from models_engine.notes import Note, note
from models_engine.scales import Scale

FOLDS = 5
#: With this many groups and rows, one held-out fifth is evidence enough.
PLENTY_OF_GROUPS, PLENTY_OF_ROWS = 25, 2000
#: A smaller gain in RMSE than this is not called better.
WORTHWHILE_GAIN = 0.02
_LEAST_TRAINING_ROWS = 5
_RIDGE = 1.0
_BINS, _MOST_POINTS = 20, 200


@dataclass(frozen=True, eq=False)
class Split:
    held_out: str  # what is kept whole: teacher, subject or row
    fold: Ints  # (rows,)
    folds: int  # how many of them are tested

    @property
    def tested(self) -> Flags:
        return self.fold < self.folds

    def __iter__(self) -> Iterator[tuple[Flags, Flags]]:
        """Each fold's training and test rows."""
        return ((self.fold != fold, self.fold == fold) for fold in range(self.folds))


def split_rows(groupings: dict[str, Ints], folds: int, rng: np.random.Generator) -> Split:
    """Hold out the first kind of group that leaves enough to train on; the last kind must."""
    for name, ids in groupings.items():
        distinct, group = np.unique(ids, return_inverse=True)
        plenty = len(distinct) >= PLENTY_OF_GROUPS and len(ids) >= PLENTY_OF_ROWS
        count = FOLDS if plenty else min(folds, len(distinct))
        split = Split(name, rng.permutation(len(distinct))[group] % count, 1 if plenty else count)
        if len(ids) - np.bincount(split.fold).max() >= _LEAST_TRAINING_ROWS:
            break
    return split


def baselines(X: Floats, y: Floats, split: Split, scale: Scale) -> dict[str, Floats]:
    """Held-out predictions of the ridge regression and of the mean."""
    linear, mean = np.zeros((2, len(y)))
    for train, test in split:
        scaled = Scaler.fit(X[train], "standard").transform(X).astype(float)
        scaled -= scaled[train].mean(axis=0)
        known, centre = scaled[train], y[train].mean()
        gram = known.T @ known + _RIDGE * np.eye(X.shape[1])
        linear[test] = centre + scaled[test] @ np.linalg.solve(gram, known.T @ (y[train] - centre))
        mean[test] = centre
    if not scale.is_measured:
        linear = np.clip(linear, scale.lowest, scale.highest)
    return {"linear": linear[split.tested], "mean": mean[split.tested]}


def measure_errors(predicted: Floats, actual: Floats) -> dict[str, Any]:
    error = predicted - actual
    # The same floor as in the relative loss, so that a target of 0 cannot blow up.
    relative = ratio(error, np.maximum(np.abs(actual), np.abs(actual).max() / 10))
    varies = min(np.ptp(predicted), np.ptp(actual)) > 1e-9 * np.abs(actual).max()
    return {
        "rmse": np.sqrt(np.mean(error**2)),
        "mse": np.mean(error**2),
        "mae": np.abs(error).mean(),
        "mape": np.abs(relative).mean(),
        "rms_relative": np.sqrt(np.mean(relative**2)),
        "max_error": np.abs(error).max(),
        "bias": error.mean(),
        "r": np.corrcoef(predicted, actual)[0, 1] if varies else None,
    }


def give_verdict(model: str, errors: dict[str, dict[str, Any]]) -> Note:
    own, linear, mean = (errors[name]["rmse"] for name in (model, "linear", "mean"))
    if own >= mean * (1 - WORTHWHILE_GAIN):
        return note("no_better_than_mean", model=model)
    if own >= linear * (1 - WORTHWHILE_GAIN):
        return note("no_better_than_linear", model=model)
    return note("beats_linear", model=model, percent=round(100 * (1 - own / linear)))


def predicted_against_actual(predicted: Floats, actual: Floats, least: int) -> list[dict[str, Any]]:
    """Means over bins of at least `least` rows, so that no point is one student's ballot."""
    rows = len(actual)
    bins = rows if least == 1 and rows <= _MOST_POINTS else min(_BINS, rows // least)
    parts = np.array_split(np.argsort(predicted, kind="stable"), bins) if bins else []
    return [
        {"predicted": predicted[part].mean(), "actual": actual[part].mean(), "n": len(part)}
        for part in parts
    ]
