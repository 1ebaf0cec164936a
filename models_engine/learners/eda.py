"""A network whose weights come from an adaptive estimation-of-distribution search (Yuan et al.)."""

from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from .inputs import Array, Callback, keep_going, require
from .network import Samples
from .regressor import Loss, NetworkRegressor, require_matrix_fits
from .trainers import Objective, lbfgs

FIRST_VARIANCE = 0.003
LEAST_BATCH = 256


@dataclass(eq=False)
class EdaBP(NetworkRegressor):
    """Searches the space of weights with a Gaussian, then refines the best by back-propagation.

    Each generation keeps `elites` of `population` individuals, and `memory` of the previous
    covariance. `centring` says whether better elites count for more in the next mean.
    `local_steps` of back-propagation improve every individual before it is judged; `refine_steps`
    improve the best one at the end. Each generation is ranked on a fresh batch of rows, which
    grows to `batch_rows` by the last.

    `convergence_` has the lists `best`, `mean` and `delta`, with one entry per generation.
    `loss_curve_` is the lowest loss so far after each generation, then after each refining step.
    """

    hidden: int = 5
    _: KW_ONLY
    loss: Loss = "absolute"
    population: int = 100
    elites: int = 20
    generations: int = 40
    memory: float = 0.9
    centring: Literal["ranked", "equal"] = "ranked"
    local_steps: int = 0
    refine_steps: int = 60
    batch_rows: int = 2048

    convergence_: dict[str, list[float]] = field(init=False, repr=False)

    LIMITS: ClassVar[dict[str, tuple[float, float]]] = NetworkRegressor.LIMITS | {
        "population": (3, 2000),
        "elites": (2, 2000),
        "generations": (1, 10_000),
        "memory": (0, 0.999),
        "local_steps": (0, 100),
        "refine_steps": (0, 100_000),
        "batch_rows": (LEAST_BATCH, 10_000_000),
    }

    @classmethod
    def published(cls, **settings: Any) -> Self:
        """Min–max inputs, the elites' own covariance, and back-propagation in every individual."""
        published: dict[str, Any] = {
            "scaling": "unit",
            "decay": 0.0,
            "population": 20,
            "elites": 7,
            "generations": 15,
            "memory": 0.0,
            "centring": "equal",
            "local_steps": 3,
            "refine_steps": 0,
            "batch_rows": 5000,
            "max_rows": 5000,
        }
        return cls(**published | settings)

    def _train(
        self, samples: Samples, rng: np.random.Generator, callback: Callback
    ) -> tuple[Array, list[float]]:
        require(self.elites < self.population, "elites must be fewer than the population.")
        self.hidden_ = int(self.hidden)
        objective = self._objective(self.hidden_, samples)
        require_matrix_fits(objective.network)
        part = 0.8 if self.refine_steps else 1.0
        weights, curve = self._search(objective, rng, lambda done: callback(part * done))
        if self.refine_steps:
            weights, refined = lbfgs(
                objective, weights, self.refine_steps, 0, lambda done: callback(0.8 + done / 5)
            )
            curve += refined
        return weights, curve

    def _search(
        self, objective: Objective, rng: np.random.Generator, callback: Callback
    ) -> tuple[Array, list[float]]:
        size = objective.network.size
        mean, covariance = np.zeros(size), np.eye(size) * FIRST_VARIANCE
        best, lowest, delta, widest_gap = mean, np.inf, 1.0, 1e-12
        by_rank = np.log((self.elites + 0.5) / np.arange(1, self.elites + 1))
        shares = by_rank if self.centring == "ranked" else None
        curve = []
        self.convergence_ = {"best": [], "mean": [], "delta": []}
        for generation in range(self.generations):
            # With fewer elites than weights their covariance is singular and has no factor.
            covariance.flat[:: size + 1] += 1e-9 * covariance.trace() / size + 1e-18
            draws = rng.standard_normal((self.population, size)) * delta
            draws[0] = 0  # The mean is often better than any individual drawn around it.
            population = mean + draws @ np.linalg.cholesky(covariance).T
            # Early generations differ so much that a few rows can rank them.
            rows = max(LEAST_BATCH, self.batch_rows * (generation + 1) // self.generations)
            batch = replace(objective, samples=objective.samples.draw(rows, rng))
            if self.local_steps:
                for individual in population:
                    individual[:] = lbfgs(batch, individual, self.local_steps, 0, keep_going)[0]
            losses = batch.values(population)
            order = np.argsort(losses, kind="stable")[: self.elites]
            # A batch only ranks. The leader's loss on all rows decides whether it is the best so
            # far, and takes the luck of the batch out of the figures.
            leader = objective.value(population[order[0]])
            losses = leader + (losses - losses[order[0]])
            if leader < lowest:
                best, lowest = population[order[0]], leader

            elites = population[order]
            deviations = elites - (mean if self.memory else elites.mean(axis=0))
            mean = np.average(elites, axis=0, weights=shares)
            covariance *= self.memory
            covariance += (1 - self.memory) / self.elites * (deviations.T @ deviations)

            fitness = 1 / (1 + 2 * losses)
            for name, value in ("best", fitness.max()), ("mean", fitness.mean()), ("delta", delta):
                self.convergence_[name].append(float(value))
            gap = fitness.max() - fitness.mean()
            widest_gap = max(widest_gap, gap)
            delta = 1 - 0.2 * gap / widest_gap
            curve.append(lowest)
            callback((generation + 1) / self.generations)
        return best, curve
