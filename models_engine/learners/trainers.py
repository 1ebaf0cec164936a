"""Three ways to lower a network's loss. Each returns the weights and the loss after each step."""

from dataclasses import dataclass

import numpy as np
import scipy  # loads each of its parts on first use

from .inputs import Array, Callback, chunks
from .network import Network, Samples

# L-BFGS and Levenberg–Marquardt stop when this many steps lower the loss by less than this share.
PATIENCE = 10
LEAST_GAIN = 0.01


@dataclass(frozen=True)
class Objective:
    """The network's loss on the samples, plus ½ Σ decay · weight²."""

    network: Network
    samples: Samples
    decay: Array

    def values(self, population: Array) -> Array:
        penalty = np.square(population) @ self.decay / 2
        result: Array = self.network.losses(population, self.samples) + penalty
        return result

    def value(self, weights: Array) -> float:
        return float(self.values(weights[None])[0])

    def value_and_gradient(self, weights: Array) -> tuple[float, Array]:
        loss, gradient = self.network.loss_and_gradient(weights, self.samples)
        pull = self.decay * weights
        return loss + float(pull @ weights) / 2, gradient + pull


def _finished(curve: list[float], goal: float) -> bool:
    stalled = len(curve) > PATIENCE and curve[-1] > (1 - LEAST_GAIN) * curve[-1 - PATIENCE]
    return stalled or 2 * curve[-1] <= goal


def lbfgs(
    objective: Objective, weights: Array, steps: int, goal: float, callback: Callback
) -> tuple[Array, list[float]]:
    curve: list[float] = []

    def record(intermediate_result: "scipy.optimize.OptimizeResult") -> None:
        curve.append(float(intermediate_result.fun))
        callback(len(curve) / steps)
        if _finished(curve, goal):
            raise StopIteration

    result = scipy.optimize.minimize(
        objective.value_and_gradient,
        weights,
        jac=True,
        method="L-BFGS-B",
        callback=record,
        options={"maxiter": steps, "ftol": 1e-8, "gtol": 1e-7},
    )
    return result.x, curve or [float(result.fun)]


def steepest_descent(
    objective: Objective, weights: Array, steps: int, goal: float, callback: Callback, rate: float
) -> tuple[Array, list[float]]:
    """Correct the weights after every sample, in the samples' order."""
    samples, curve = objective.samples, []
    weights = weights.copy()
    singles = [samples[row : row + 1] for row in range(len(samples))]
    shrink = 1 / (1 + rate * objective.decay)
    for epoch in range(steps):
        for single in singles:
            weights -= rate * len(samples) * objective.network.loss_and_gradient(weights, single)[1]
            weights *= shrink
        curve.append(objective.value(weights))
        callback((epoch + 1) / steps)
        if not goal < 2 * curve[-1] < np.inf:
            break
    return weights, curve


def levenberg_marquardt(
    objective: Objective, weights: Array, steps: int, goal: float, callback: Callback
) -> tuple[Array, list[float]]:
    """Solve (JᵀJ + μI) step = gradient; μ falls tenfold on success and rises tenfold on failure."""
    network, samples = objective.network, objective.samples
    damping, curve = 1e-3, []
    for epoch in range(steps):
        loss, gradient = objective.value_and_gradient(weights)
        curvature = np.diag(objective.decay)
        for rows in chunks(len(samples), 512):
            jacobian = network.jacobian(weights, samples.inputs[:, rows])
            jacobian *= np.sqrt(samples.share[rows])
            curvature += jacobian @ jacobian.T
        reached = loss
        while damping < 1e10:
            trial = weights - _damped_step(curvature, gradient, damping)
            if (value := objective.value(trial)) < loss:
                weights, reached, damping = trial, value, max(damping / 10, 1e-12)
                break
            damping *= 10
        curve.append(reached)
        callback((epoch + 1) / steps)
        if reached == loss or _finished(curve, goal):
            break
    return weights, curve


def _damped_step(curvature: Array, gradient: Array, damping: float) -> Array:
    damped = curvature.copy()
    damped.flat[:: len(damped) + 1] += damping
    try:
        factor = scipy.linalg.cho_factor(damped.T, overwrite_a=True, check_finite=False)
    except np.linalg.LinAlgError:
        # Rounding outweighs so small a damping. No step counts as a failure, which raises it.
        return np.zeros_like(gradient)
    return np.asarray(scipy.linalg.cho_solve(factor, gradient, check_finite=False))
