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


def _sigmoid(values: Array) -> Array:
    # Through tanh, because exp overflows.
    values *= 0.5
    np.tanh(values, out=values)
    values += 1
    values *= 0.5
    return values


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


@dataclass(frozen=True)
class Network:
    """`tanh` is a tanh layer and a linear output; `sigmoid` is sigmoid in both layers."""

    indicators: int
    hidden: int
    activation: Activation

    @property
    def size(self) -> int:
        return self.hidden * (self.indicators + 2) + 1

    def layers(self, weights: Array) -> tuple[Array, Array, Array]:
        """Views of the hidden weights, output weights and output bias of (..., size) weights."""
        split = self.hidden * (self.indicators + 1)
        first = weights[..., :split].reshape(*weights.shape[:-1], self.hidden, -1)
        return first, weights[..., split:-1], weights[..., -1:]

    def forward(self, weights: Array, inputs: Array) -> tuple[Array, Array]:
        """Hidden activations (..., hidden, n) and outputs (..., n), of one network or many."""
        first, second, bias = self.layers(weights.astype(inputs.dtype, copy=False))
        hidden = first.reshape(-1, self.indicators + 1) @ inputs
        hidden = _sigmoid(hidden) if self.activation == "sigmoid" else np.tanh(hidden, out=hidden)
        hidden = hidden.reshape(*second.shape, -1)
        output = (second[..., None, :] @ hidden)[..., 0, :]
        output += bias
        return hidden, _sigmoid(output) if self.activation == "sigmoid" else output

    def _to_slopes(self, hidden: Array) -> Array:
        """Overwrite activations with their derivatives."""
        if self.activation == "sigmoid":
            hidden *= 1 - hidden
        else:
            np.subtract(1, np.square(hidden, out=hidden), out=hidden)
        return hidden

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
        loss, gradient = 0.0, np.zeros(self.size)
        first, second, bias = self.layers(gradient)
        for rows in chunks(len(samples), max(16, BLOCK // self.hidden)):
            inputs = samples.inputs[:, rows]
            hidden, output = self.forward(weights, inputs)
            errors = output - samples.target[rows]
            signal = errors * samples.share[rows]
            loss += float(signal @ errors) / 2
            if self.activation == "sigmoid":
                signal *= output * (1 - output)
            second += hidden @ signal
            bias += signal.sum()
            slopes = self._to_slopes(hidden)
            slopes *= signal
            first += slopes @ inputs.T
        first *= self.layers(weights)[1][:, None]
        return loss, gradient

    def jacobian(self, weights: Array, inputs: Array) -> tuple[Array, Array]:
        """Outputs (n,) and their derivatives (size, n) by each weight."""
        hidden, output = self.forward(weights, inputs)
        second = hidden.copy()
        slopes = self._to_slopes(hidden) * self.layers(weights)[1][:, None]
        first = (slopes[:, None, :] * inputs).reshape(-1, len(output))
        jacobian = np.vstack([first, second, np.ones_like(output)])
        if self.activation == "sigmoid":
            jacobian *= output * (1 - output)
        return output, jacobian
