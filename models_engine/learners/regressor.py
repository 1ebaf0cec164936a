"""Everything about fitting a network and predicting with it, except how its weights are found."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from .inputs import (
    Array,
    Callback,
    as_column,
    as_table,
    chunks,
    column_names,
    distinct_rows,
    fingerprint,
    keep_going,
    require,
    require_suitable,
    sample_rows,
)
from .learner import Learner
from .network import Activation, Network, Samples, with_bias
from .scaling import Scaler, Scaling, offset_and_unit
from .trainers import Objective

Loss = Literal["absolute", "relative"]

# Levenberg–Marquardt and the EDA keep a square matrix with a row for every weight.
MAX_MATRIX_WEIGHTS = 3000
# Decay guards against noise. Where less of the target than this is unexplained, it falls in
# proportion, down to the least share: in full, it would flatten the scores of a small table.
NOISY, LEAST_NOISE = 0.1, 0.01


@dataclass(kw_only=True, eq=False)
class NetworkRegressor(Learner):
    loss: Loss = "relative"
    activation: Activation = "tanh"
    scaling: Scaling = "standard"
    decay: float = 3.0

    hidden_: int = field(init=False, repr=False)
    weights_: Array = field(init=False, repr=False)
    loss_curve_: list[float] = field(init=False, repr=False)
    # Kish's count. The relative loss rests on the few low ratings, so it has less evidence.
    effective_rows_: float = field(init=False, repr=False)
    unexplained_: float = field(init=False, repr=False)
    # A prediction is offset + unit · output, kept within the range.
    target_offset_: float = field(init=False, repr=False)
    target_unit_: float = field(init=False, repr=False)
    target_range_: list[float] = field(init=False, repr=False)

    ROLE = "regressor"
    LIMITS: ClassVar[dict[str, tuple[float, float]]] = Learner.LIMITS | {
        "hidden": (1, 500),
        "decay": (0, 1_000_000),
    }

    def fit(self, X: ArrayLike, y: ArrayLike, callback: Callback | None = None) -> Self:
        """Learn y (rows,) from X (rows, indicators), both unscaled.

        NaN in X is a missing answer. A row whose y is NaN is left out.
        """
        self.fingerprint_ = ""
        self._check_settings()
        table, self.columns_ = as_table(X), column_names(X)
        target = as_column(y, len(table), "The target")
        digest = fingerprint(table, target)
        rng = np.random.default_rng(self.seed)
        rows = sample_rows(np.flatnonzero(~np.isnan(target)), self.max_rows, rng)
        require(
            len(rows) >= 2, f"A network needs at least 2 rows with a target; it has {len(rows)}."
        )
        if len(rows) < len(table):
            table, target = table[rows], target[rows]
        self.n_rows_ = len(rows)
        self.scaler_ = Scaler.fit(table, self.scaling)
        samples = self._samples(self.scaler_.transform(table), target)
        with np.errstate(over="ignore", invalid="ignore"):
            self.weights_, self.loss_curve_ = self._train(samples, rng, callback or keep_going)
        finite = np.isfinite(self.weights_).all() and np.isfinite(self.loss_curve_).all()
        require_suitable(finite, "diverged")
        self.n_iter_ = len(self.loss_curve_)
        self.fingerprint_ = digest
        return self

    def predict(self, X: ArrayLike) -> Array:
        """(rows,) predictions in the target's units."""
        table, network = self.checked_table(X), self._network(self.hidden_)
        output = np.empty(len(table))
        for rows in chunks(len(table)):
            inputs = with_bias(self.scaler_.transform(table[rows]))
            output[rows] = network.forward(self.weights_, inputs)[1]
        output *= self.target_unit_
        output += self.target_offset_
        return np.clip(output, self.target_range_[0], self.target_range_[1], out=output)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² over the rows that have a target; NaN if that never varies."""
        predicted = self.predict(X)
        target = as_column(y, len(predicted), "The target")
        known = ~np.isnan(target)
        require(known.any(), "No row has a target.")
        errors, variance = (predicted - target)[known], target[known].var()
        return float(1 - np.mean(errors**2) / variance) if np.ptp(target[known]) else np.nan

    def _train(
        self, samples: Samples, rng: np.random.Generator, callback: Callback
    ) -> tuple[Array, list[float]]:
        """Set `hidden_`, and return the weights and the loss curve."""
        raise NotImplementedError

    def _merges_rows(self) -> bool:
        return True

    def _network(self, hidden: int) -> Network:
        return Network(len(self.scaler_.mean), hidden, self.activation)

    def _objective(self, hidden: int, samples: Samples) -> Objective:
        network = self._network(hidden)
        decay = np.zeros(network.size)
        first, second, _ = network.layers(decay)
        noise = np.clip(self.unexplained_ / NOISY, LEAST_NOISE, 1)
        strength = self.decay * noise / self.effective_rows_
        # Noise is learned in the hidden weights, which are by far the more numerous.
        first[:, :-1], second[:] = 2 * strength, strength / 2
        return Objective(network, samples, decay)

    def _samples(self, scaled: Array, y: Array) -> Samples:
        low, high = y.min(), y.max()
        if self.loss == "relative" or self.activation == "sigmoid":
            ends = {"lowest": f"{low:g}", "highest": f"{high:g}"}
            require_suitable(low >= 0 and high > 0, "target_not_positive", **ends)
        if self.activation == "sigmoid":
            # Divided and never shifted, so that 90 points is an output of 0.9.
            offset, unit = np.zeros(()), high / 0.9
        else:
            offset, unit = offset_and_unit(self.scaling, y.mean(), y.std(), low, high)
        self.target_offset_, self.target_unit_ = float(offset), float(unit) or 1.0
        self.target_range_ = _plausible_range(y)
        target = (y - self.target_offset_) / self.target_unit_

        self.unexplained_ = _unexplained(scaled, target)

        # The floor keeps a rating of 0 from taking over the loss.
        share = np.maximum(y / high, 0.1) ** -2 if self.loss == "relative" else np.ones_like(y)
        share /= share.sum()
        self.effective_rows_ = float(1 / (share @ share))
        if self._merges_rows():
            rows, counts = distinct_rows(scaled, target)
            if len(rows) < len(y):
                scaled, target, share = scaled[rows], target[rows], share[rows] * counts
        return Samples(with_bias(scaled), target.astype(np.float32), share.astype(np.float32))


def _unexplained(scaled: Array, target: Array) -> float:
    """The share of variance that a linear regression misses, by generalised cross-validation."""
    inputs = with_bias(scaled.astype(np.float64))
    slopes, _, rank, _ = np.linalg.lstsq(inputs @ inputs.T, inputs @ target, rcond=1e-10)
    spare = 1 - rank / len(target)
    if spare <= 0 or not target.var():
        return 1.0
    return float(min(np.mean((slopes @ inputs - target) ** 2) / target.var() / spare**2, 1))


def _plausible_range(y: Array) -> list[float]:
    """An extreme that several rows share is an end of the scale; a lone one may be passed."""
    low, high = float(y.min()), float(y.max())
    margin = (high - low) / 2
    floor = low - margin * (np.count_nonzero(y == low) == 1)
    ceiling = high + margin * (np.count_nonzero(y == high) == 1)
    return [float(max(floor, 0.0) if low >= 0 else floor), float(ceiling)]


def require_matrix_fits(network: Network) -> None:
    fits = network.size <= MAX_MATRIX_WEIGHTS
    require_suitable(fits, "too_many_weights", limit=MAX_MATRIX_WEIGHTS, count=network.size)
