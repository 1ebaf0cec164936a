"""The analytic hierarchy process: weights from experts' pairwise judgements."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from models_engine.arrays import Floats, plain
from models_engine.matrix_reader import read_matrix
from models_engine.notes import EngineError

CR_LIMIT = 0.1
RANDOM_INDEX = dict(
    enumerate((0.52, 0.89, 1.12, 1.26, 1.36, 1.41, 1.46, 1.49, 1.52, 1.54, 1.56, 1.58, 1.59), 3)
)
_SCALE = np.array([1 / k for k in range(9, 1, -1)] + list(range(1, 10)))


@dataclass(frozen=True)
class Suggestion:
    """One cell above the diagonal, counted from 0, and the CR that changing it would give."""

    row: int
    column: int
    value: float
    suggested: float
    cr: float


@dataclass(frozen=True, eq=False)
class Judgement:
    matrix: Floats  # (n, n), exactly reciprocal
    weights: Floats  # (n,), adding up to 1
    lambda_max: float
    ci: float
    cr: float

    @property
    def consistent(self) -> bool:
        return self.cr < CR_LIMIT

    @cached_property
    def worst(self) -> Suggestion | None:
        """The single change on the 1–9 scale that lowers CR most; None if none does."""
        n = len(self.matrix)
        if n < 3:
            return None
        rows, columns = np.triu_indices(n, 1)
        logs = np.log(self.matrix)
        totals = logs.sum(axis=1)
        # What the other judgements imply for each pair, through every third indicator.
        implied = (totals[rows] - totals[columns] - 2 * logs[rows, columns]) / (n - 2)
        values = _SCALE[np.abs(implied[:, None] - np.log(_SCALE)).argsort()[:, :3]].ravel()
        rows, columns = rows.repeat(3), columns.repeat(3)
        trials = np.tile(self.matrix, (len(values), 1, 1))
        each = np.arange(len(values))
        trials[each, rows, columns], trials[each, columns, rows] = values, 1 / values
        lambdas = np.linalg.eigvals(trials).real.max(axis=1)
        best = int(lambdas.round(9).argmin())
        if lambdas[best] > self.lambda_max - 1e-9:
            return None
        i, j = int(rows[best]), int(columns[best])
        _, cr = _consistency(float(lambdas[best]), n)
        return Suggestion(i, j, float(self.matrix[i, j]), float(values[best]), cr)

    def to_data(self) -> dict[str, Any]:
        return {**plain(asdict(self)), "consistent": self.consistent}


@dataclass(frozen=True, eq=False)
class Panel:
    """Several experts' judgements of the same indicators. Only consistent ones count."""

    experts: tuple[Judgement, ...]
    combined: Judgement | None  # None if nobody is consistent
    #: The share of weight on which two consistent experts agree, on average; None under two.
    consensus: float | None
    #: Per expert, the share of weight that must move to reach the combined weights.
    distances: tuple[float | None, ...]

    def to_data(self) -> dict[str, Any]:
        return {
            "experts": [expert.to_data() for expert in self.experts],
            "combined": self.combined.to_data() if self.combined else None,
            "consensus": self.consensus,
            "distances": list(self.distances),
        }


def ahp(matrix: Any) -> Judgement:
    """Weights and consistency of one comparison matrix; see `read_matrix` for what it takes."""
    return _judge(read_matrix(matrix))


def ahp_panel(matrices: Sequence[Any]) -> Panel:
    """Combine the consistent experts by the element-wise geometric mean."""
    experts = tuple(ahp(matrix) for matrix in matrices)
    for expert in experts:
        if len(expert.matrix) != len(experts[0].matrix):
            size = len(experts[0].matrix)
            raise EngineError("matrix_size", expected=size, found=len(expert.matrix))
    usable = [expert for expert in experts if expert.consistent]
    if not usable:
        return Panel(experts, None, None, (None,) * len(experts))
    combined = _judge(np.exp(np.log([expert.matrix for expert in usable]).mean(axis=0)))
    weights = np.array([expert.weights for expert in usable])
    shared = np.minimum(weights[:, None], weights).sum(axis=2)[np.triu_indices(len(usable), 1)]
    distances = tuple(float(np.abs(e.weights - combined.weights).sum() / 2) for e in experts)
    return Panel(experts, combined, float(shared.mean()) if shared.size else None, distances)


def _judge(matrix: Floats) -> Judgement:
    values, vectors = np.linalg.eig(matrix)
    principal = values.real.argmax()
    vector = vectors[:, principal].real
    # λmax is never under n, except by rounding error.
    lambda_max = max(float(values[principal].real), float(len(matrix)))
    ci, cr = _consistency(lambda_max, len(matrix))
    return Judgement(matrix, vector / vector.sum(), lambda_max, ci, cr)


def _consistency(lambda_max: float, n: int) -> tuple[float, float]:
    if n < 3:
        return 0.0, 0.0
    ci = max(lambda_max - n, 0) / (n - 1)
    return ci, ci / RANDOM_INDEX[n]
