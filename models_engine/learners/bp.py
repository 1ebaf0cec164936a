"""The back-propagation network of Fan and Ma (relative error) and of Yang (Levenberg–Marquardt)."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Literal, Self

import numpy as np

from . import trainers
from .inputs import Array, Callback, require_suitable
from .network import Network, Samples
from .regressor import NetworkRegressor, require_matrix_fits

Trainer = Literal["lbfgs", "descent", "lm"]


@dataclass(eq=False)
class RelativeErrorBP(NetworkRegressor):
    """A network with one hidden layer that predicts an overall rating from the indicators.

    `hidden=None` tries √(indicators + 1) + 1…10 neurons; `hidden_search_` then lists each size with
    its loss on held-out rows. Training ends after `max_iter` steps or epochs, or once the mean
    squared error of the scaled target is down to `goal`; L-BFGS and Levenberg–Marquardt also stop
    when they stall. `rate` is the learning rate of steepest descent.
    """

    hidden: int | None = 28
    _: KW_ONLY
    trainer: Trainer = "lbfgs"
    start: Literal["small", "uniform"] = "small"
    max_iter: int = 100
    goal: float = 0.0
    rate: float = 0.01

    hidden_search_: list[dict[str, float]] = field(init=False, repr=False)

    LIMITS: ClassVar[dict[str, tuple[float, float]]] = NetworkRegressor.LIMITS | {
        "max_iter": (1, 100_000),
        "goal": (0, 1),
        "rate": (1e-9, 100),
    }

    @classmethod
    def paper1(cls, **settings: Any) -> Self:
        """Relative error, 28 sigmoid neurons, steepest descent one sample at a time."""
        published: dict[str, Any] = {
            "activation": "sigmoid",
            "scaling": "unit",
            "trainer": "descent",
            "start": "uniform",
            "decay": 0.0,
            "rate": 0.5,
            "max_iter": 100,
            "max_rows": 300,
        }
        return cls(**published | settings)

    @classmethod
    def paper2(cls, **settings: Any) -> Self:
        """Absolute error on −1…1, Levenberg–Marquardt, and the hidden size found by trial."""
        published: dict[str, Any] = {
            "hidden": None,
            "loss": "absolute",
            "scaling": "symmetric",
            "trainer": "lm",
            "decay": 0.0,
            "goal": 1e-5,
            "max_iter": 1000,
            "max_rows": 300,
        }
        return cls(**published | settings)

    def _merges_rows(self) -> bool:
        # Descent would take one long stride where it should take many short ones.
        return self.trainer != "descent"

    def _train(
        self, samples: Samples, rng: np.random.Generator, callback: Callback
    ) -> tuple[Array, list[float]]:
        self.hidden_search_ = []
        if self.hidden is not None:
            self.hidden_ = int(self.hidden)
            return self._train_size(self.hidden_, samples, rng, callback)

        require_suitable(len(samples) >= 5, "too_few_for_search")
        order = rng.permutation(len(samples))
        held_out, training = samples[order[::5]], samples[np.delete(order, np.s_[::5])]

        def stage(done: float) -> None:
            callback((len(self.hidden_search_) + done) / 11)

        base = round(math.sqrt(len(self.scaler_.mean) + 1))
        for hidden in range(base + 1, base + 11):
            weights, _ = self._train_size(hidden, training, rng, stage)
            loss = self._network(hidden).losses(weights[None], held_out)[0] / held_out.share.sum()
            require_suitable(np.isfinite(loss), "diverged")
            self.hidden_search_.append({"hidden": hidden, "loss": float(loss)})
        self.hidden_ = int(min(self.hidden_search_, key=lambda trial: trial["loss"])["hidden"])
        return self._train_size(self.hidden_, samples, rng, stage)

    def _train_size(
        self, hidden: int, samples: Samples, rng: np.random.Generator, callback: Callback
    ) -> tuple[Array, list[float]]:
        objective = self._objective(hidden, samples)
        weights = self._first_weights(objective.network, rng)
        job = objective, weights, self.max_iter, self.goal, callback
        if self.trainer == "descent":
            return trainers.steepest_descent(*job, self.rate)
        if self.trainer == "lm":
            require_matrix_fits(objective.network)
            return trainers.levenberg_marquardt(*job)
        return trainers.lbfgs(*job)

    def _first_weights(self, network: Network, rng: np.random.Generator) -> Array:
        weights = rng.uniform(-1, 1, network.size)
        if self.start == "small":
            first, second, bias = network.layers(weights)
            first[:, :-1] *= 0.5 / math.sqrt(network.indicators)
            second /= math.sqrt(network.hidden)
            bias[:] = 0
        return weights
