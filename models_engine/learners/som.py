"""A self-organising map that stops when its neurons settle (Yan et al.), merged into tiers."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from . import kohonen
from .inputs import (
    Array,
    Callback,
    as_column,
    as_table,
    chunks,
    column_names,
    fingerprint,
    keep_going,
    require,
    sample_rows,
)
from .learner import Learner
from .scaling import Scaler
from .tiers import merge_into_tiers

MAX_SIDE = 20


@dataclass(eq=False)
class AdaptiveSOM(Learner):
    """Sorts rows into at most `tiers` tiers, 1 being the best.

    Training stops when no neuron moves by `epsilon` in an epoch, in the 1-norm on inputs scaled to
    0–1, or after `max_iter` epochs. `rate` is the first learning rate of online updates.
    Neurons are numbered row by row across the grid.
    """

    shape: tuple[int, int] = (5, 5)
    _: KW_ONLY
    update: Literal["batch", "online"] = "batch"
    tiers: int = 5
    epsilon: float = 0.05
    max_iter: int = 100
    rate: float = 0.5

    # (neurons, indicators) in X's units, and on the 0–1 scale where distances are measured.
    codebook_: Array = field(init=False, repr=False)
    scaled_codebook_: Array = field(init=False, repr=False)
    # (neurons,)
    neuron_tiers_: Array = field(init=False, repr=False)
    hits_: Array = field(init=False, repr=False)
    # (tiers, indicators) mean profiles, and (tiers,) mean scores.
    standard_samples_: Array = field(init=False, repr=False)
    tier_scores_: Array = field(init=False, repr=False)
    n_tiers_: int = field(init=False, repr=False)
    # The largest 1-norm change of a neuron in each epoch.
    changes_: list[float] = field(init=False, repr=False)
    converged_: bool = field(init=False, repr=False)
    quantisation_error_: float = field(init=False, repr=False)
    topographic_error_: float = field(init=False, repr=False)
    # (rows,) each training row's neuron and tier. `to_data` leaves these out.
    winners_: Array = field(init=False, repr=False, metadata={"per_row": True})
    labels_: Array = field(init=False, repr=False, metadata={"per_row": True})

    ROLE = "clusterer"
    LIMITS: ClassVar[dict[str, tuple[float, float]]] = Learner.LIMITS | {
        "tiers": (1, MAX_SIDE**2),
        "epsilon": (0, 100),
        "max_iter": (1, 100_000),
        "rate": (1e-9, 1),
    }

    @classmethod
    def published(cls, **settings: Any) -> Self:
        """One sample at a time from a random start, with rate and radius falling linearly."""
        published: dict[str, Any] = {"update": "online", "max_rows": 1000}
        return cls(**published | settings)

    def fit(
        self, X: ArrayLike, scores: ArrayLike | None = None, callback: Callback | None = None
    ) -> Self:
        """Map X (rows, indicators). `scores` (rows,) order the tiers; by default, row means do."""
        self.fingerprint_ = ""
        self._check_settings()
        table, callback = as_table(X), callback or keep_going
        self.columns_ = column_names(X)
        require(len(table), "The map needs at least one row.")
        given = [] if scores is None else [as_column(scores, len(table), "The scores")]
        require(not np.isnan(given).any(), "Every row needs a score to order the tiers by.")
        rng = np.random.default_rng(self.seed)
        sample = table[sample_rows(np.arange(len(table)), self.max_rows, rng)]
        self.n_rows_ = len(sample)
        self.scaler_ = Scaler.fit(sample, "unit")
        scaled = self.scaler_.transform(sample)
        if self.update == "batch":
            codebook, epochs = kohonen.batch_epochs(scaled, self.shape)
        else:
            codebook, epochs = kohonen.online_epochs(
                scaled, self.shape, self.max_iter, self.rate, rng
            )

        self.changes_, self.converged_ = [], False
        while len(self.changes_) < self.max_iter and not self.converged_:
            before = codebook.copy()
            may_stop = next(epochs)
            self.changes_.append(float(np.abs(codebook - before).sum(axis=1).max()))
            self.converged_ = may_stop and self.changes_[-1] < self.epsilon
            callback(len(self.changes_) / self.max_iter)
        self.n_iter_ = len(self.changes_)
        self.scaled_codebook_, self.codebook_ = codebook, self.scaler_.restore(codebook)
        self._describe(table, given[0] if given else None, callback)
        self.fingerprint_ = fingerprint(table, *given)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """(rows,) tiers, 1 being the best."""
        winners = self.winners(X)
        tiers: Array = self.neuron_tiers_[winners]
        return tiers

    def winners(self, X: ArrayLike) -> Array:
        """(rows,) the neuron nearest to each row."""
        table = self.checked_table(X)
        winners = np.empty(len(table), dtype=np.intp)
        for rows in chunks(len(table)):
            scaled = self.scaler_.transform(table[rows])
            winners[rows] = kohonen.remoteness(scaled, self.scaled_codebook_).argmin(axis=1)
        return winners

    def _check_settings(self) -> None:
        super()._check_settings()
        require(
            np.shape(self.shape) == (2,)
            and all(isinstance(side, int | np.integer) for side in self.shape)
            and all(1 <= side <= MAX_SIDE for side in self.shape),
            f"shape must be two whole numbers from 1 to {MAX_SIDE}.",
        )
        self.shape = (int(self.shape[0]), int(self.shape[1]))

    def _describe(self, table: Array, scores: Array | None, callback: Callback) -> None:
        """Place every row, sampled or not, on the map; then measure the map and form tiers."""
        codebook, neurons = self.scaled_codebook_, len(self.codebook_)
        apart = kohonen.grid_distances(self.shape) > 1.5
        self.winners_ = np.empty(len(table), dtype=np.intp)
        profiles, distance, folds = np.zeros(codebook.shape), 0.0, 0
        for rows in chunks(len(table)):
            filled = self.scaler_.fill(table[rows])
            scaled = self.scaler_.transform(filled)
            remoteness = kohonen.remoteness(scaled, codebook)
            self.winners_[rows] = winners = remoteness.argmin(axis=1)
            offsets = scaled - codebook[winners]
            distance += float(np.sqrt(np.einsum("ij,ij->i", offsets, offsets)).sum())
            remoteness[np.arange(len(winners)), winners] = np.inf
            folds += int(apart[winners, remoteness.argmin(axis=1)].sum())
            profiles += kohonen.sums_by_neuron(filled.astype(np.float64), winners, neurons)
            callback(1.0)
        self.quantisation_error_ = distance / len(table)
        self.topographic_error_ = folds / len(table)

        self.hits_ = np.bincount(self.winners_, minlength=neurons)
        if scores is None:
            totals = profiles[:, self.scaler_.answered].mean(axis=1)
        else:
            totals = np.bincount(self.winners_, scores, neurons)
        used = np.flatnonzero(self.hits_)
        tiers = merge_into_tiers(totals[used] / self.hits_[used], self.hits_[used], self.tiers)
        # A neuron that won no row joins the tier of the nearest one that did.
        self.neuron_tiers_ = tiers[kohonen.remoteness(codebook, codebook[used]).argmin(axis=1)]
        self.neuron_tiers_[used] = tiers
        self.labels_ = self.neuron_tiers_[self.winners_]
        self.n_tiers_ = int(tiers.max())
        members = self.neuron_tiers_ == np.arange(1, self.n_tiers_ + 1)[:, None]
        sizes = members @ self.hits_
        self.standard_samples_ = members @ profiles / sizes[:, None]
        self.tier_scores_ = members @ totals / sizes
