"""The one network: a hidden layer and a single output, with its weights in a flat vector.

Samples are columns, and the last row of the inputs is all ones, which carries the hidden biases.
The arithmetic is done in the inputs' precision.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .inputs import Array, chunks

Activation = Literal["tanh", "sigmoid"]

# Hidden activations worked on at a time: few enough to stay in the processor's cache.
BLOCK = 1 << 16


def with_bias(scaled: Array) -> Array:
    """Turn (rows, indicators) into the network's (indicators + 1, rows) inputs."""
    inputs = np.ones((scaled.shape[1] + 1, len(scaled)), dtype=scaled.dtype)
    inputs[:-1] = scaled.T
    return inputs


def _sigmoid_of_minus(values: Array) -> Array:
    """Overwrite x with 1 / (1 + eˣ), which is rightly 0 where eˣ overflows."""
    with np.errstate(over="ignore", under="ignore"):
        np.exp(values, out=values)
        values += 1
        return np.reciprocal(values, out=values)


@dataclass(frozen=True)
class Samples:
    """Inputs (indicators + 1, n), target (n,), and each sample's share (n,) of the loss."""

    inputs: Array
    target: Array
    share: Array

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: slice | Array) -> "Samples":
        return Samples(self.inputs[:, rows], self.target[rows], self.share[rows])

    def draw(self, count: int, rng: np.random.Generator) -> "Samples":
        """`count` samples whose loss estimates that of all, or all if there are no more."""
        if len(self) <= count:
            return self
        edges = np.cumsum(self.share, dtype=np.float64)
        rows = np.searchsorted(edges, (np.arange(count) + rng.random(count)) * (edges[-1] / count))
        share = np.full(count, edges[-1] / count, dtype=self.share.dtype)
        return Samples(self.inputs.take(rows, axis=1), self.target[rows], share)


@dataclass(frozen=True)
class Network:
    """`tanh` is a tanh layer and a linear output; `sigmoid` is sigmoid in both layers."""

    indicators: int
    hidden: int
    activation: Activation

    @property
    def size(self) -> int:
        return self.hidden * (self.indicators + 2) + 1

    @property
    def _gain(self) -> int:
        """A hidden neuron gives g·σ(g·a) − (g − 1). That is tanh for g = 2, and quicker."""
        return 2 if self.activation == "tanh" else 1

    def layers(self, weights: Array) -> tuple[Array, Array, Array]:
        """Views of the hidden weights, output weights and output bias of (..., size) weights."""
        split = self.hidden * (self.indicators + 1)
        first = weights[..., :split].reshape(*weights.shape[:-1], self.hidden, -1)
        return first, weights[..., split:-1], weights[..., -1:]

    def forward(self, weights: Array, inputs: Array) -> tuple[Array, Array]:
        """The hidden sigmoids (..., hidden, n) and outputs (..., n), of one network or many."""
        first, second, bias = self.layers(weights.astype(inputs.dtype, copy=False))
        gain = self._gain
        sigmoids = _sigmoid_of_minus((first * -gain).reshape(-1, len(inputs)) @ inputs)
        sigmoids = sigmoids.reshape(*second.shape, -1)
        output = (gain * second[..., None, :] @ sigmoids)[..., 0, :]
        if self.activation == "sigmoid":
            return sigmoids, _sigmoid_of_minus(-(output + bias))
        output += bias - second.sum(axis=-1, keepdims=True)
        return sigmoids, output

    def losses(self, population: Array, samples: Samples) -> Array:
        """½ Σ share · error² for each of (individuals, size) networks."""
        totals = np.zeros(len(population))
        for rows in chunks(len(samples), max(16, 2 * BLOCK // (len(population) * self.hidden))):
            errors = self.forward(population, samples.inputs[:, rows])[1]
            errors -= samples.target[rows]
            totals += np.square(errors, out=errors) @ samples.share[rows]
        return totals / 2

    def loss_and_gradient(self, weights: Array, samples: Samples) -> tuple[float, Array]:
        weights = weights.astype(samples.inputs.dtype, copy=False)
        loss, gradient, gain = 0.0, np.zeros(self.size), self._gain
        first, second, bias = self.layers(gradient)
        for rows in chunks(len(samples), max(16, BLOCK // self.hidden)):
            inputs = samples.inputs[:, rows]
            sigmoids, output = self.forward(weights, inputs)
            errors = output - samples.target[rows]
            signal = errors * samples.share[rows]
            loss += float(signal @ errors) / 2
            if self.activation == "sigmoid":
                signal *= output * (1 - output)
            second += sigmoids @ signal
            bias += signal.sum()
            sigmoids -= np.square(sigmoids)
            sigmoids *= signal
            first += sigmoids @ inputs.T
        first *= gain**2 * self.layers(weights)[1][:, None]
        second[:] = gain * second - (gain - 1) * bias
        return loss, gradient

    def jacobian(self, weights: Array, inputs: Array) -> Array:
        """(size, n) derivatives of the outputs by each weight."""
        sigmoids, output = self.forward(weights, inputs)
        gain = self._gain
        slopes = sigmoids * (1 - sigmoids) * (gain**2 * self.layers(weights)[1][:, None])
        first = (slopes[:, None, :] * inputs).reshape(-1, len(output))
        jacobian = np.vstack([first, gain * sigmoids - (gain - 1), np.ones_like(output)])
        if self.activation == "sigmoid":
            jacobian *= output * (1 - output)
        return jacobian
