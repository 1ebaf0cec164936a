"""What all learners share: a seed, a bound on rows, and storage as plain data."""

from dataclasses import Field, asdict, dataclass, field, fields
from importlib import import_module
from numbers import Integral, Real
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

import numpy as np
from numpy.typing import ArrayLike

from .inputs import Array, LearningError, as_table, column_names, require
from .scaling import Scaler


@dataclass(kw_only=True, eq=False)
class Learner:
    """Settings are constructor arguments; learned values end in `_`.

    A table with more than `max_rows` rows is learned from a seeded sample of that many.
    """

    seed: int = 0
    max_rows: int = 20_000

    scaler_: Scaler = field(init=False, repr=False)
    columns_: list[str] = field(init=False, repr=False)
    fingerprint_: str = field(init=False, repr=False)
    n_rows_: int = field(init=False, repr=False)
    n_iter_: int = field(init=False, repr=False)

    ROLE: ClassVar[Literal["regressor", "clusterer"]]
    # The least and greatest value of each numeric setting.
    LIMITS: ClassVar[dict[str, tuple[float, float]]] = {
        "seed": (0, 2**64),
        "max_rows": (2, 10_000_000),
    }

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The settings. scikit-learn passes `deep`, but no setting is itself a model."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.init}

    def set_params(self, **settings: Any) -> Self:
        """Change settings, which leaves the model unfitted."""
        for name in settings:
            require(name in self.get_params(), f"There is no setting called {name}.")
        vars(self).update(settings, fingerprint_="")
        return self

    def __sklearn_tags__(self) -> Any:
        """Only scikit-learn asks for these, so it need not be installed otherwise."""
        tags = import_module("sklearn.base").BaseEstimator().__sklearn_tags__()
        tags.estimator_type, tags.input_tags.allow_nan = self.ROLE, True
        return tags

    def _check_settings(self) -> None:
        for each in fields(self):
            value: Any = getattr(self, each.name, None)
            if get_origin(each.type) is Literal:
                choices = get_args(each.type)
                require(value in choices, f"{each.name} must be one of: {', '.join(choices)}.")
            elif each.name in self.LIMITS and not (value is None and get_args(each.type)):
                low, high = self.LIMITS[each.name]
                real = each.type is float
                require(
                    isinstance(value, Real if real else Integral) and low <= float(value) <= high,
                    f"{each.name} must be a {'' if real else 'whole '}number from {low} to {high}.",
                )

    def _require_fitted(self) -> None:
        require(getattr(self, "fingerprint_", ""), "The model has not been fitted yet.")

    def checked_table(self, X: ArrayLike) -> Array:
        """`X` as numbers, provided that it has the indicators this model was fitted to."""
        self._require_fitted()
        names = column_names(X)
        require(
            not (names and self.columns_) or names == self.columns_,
            f"The model was trained on the columns {', '.join(self.columns_)}, in that order.",
        )
        return as_table(X, len(self.scaler_.mean))

    @classmethod
    def _stored(cls) -> list[Field[Any]]:
        return [each for each in fields(cls) if not each.init and not each.metadata.get("per_row")]

    def to_data(self) -> dict[str, Any]:
        """The fitted model as JSON data. Results for single rows are left out."""
        self._require_fitted()
        learned = {each.name[:-1]: _plain(getattr(self, each.name)) for each in self._stored()}
        return {
            "model": type(self).__name__,
            "settings": _plain(self.get_params()),
            "fingerprint": learned.pop("fingerprint"),
            "learned": learned,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        try:
            require(data["model"] == cls.__name__, f"It is a {data['model']}.")
            model = cls(**data["settings"])
            model._check_settings()
            learned = data["learned"] | {"fingerprint": data["fingerprint"]}
            for each in cls._stored():
                value = learned[each.name[:-1]]
                if each.type is Scaler:
                    value = Scaler(**{name: _array(part) for name, part in value.items()})
                elif each.type == Array:
                    value = _array(value)
                setattr(model, each.name, value)
            model.predict(model.scaler_.mean[None])
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise LearningError(f"This is not a stored {cls.__name__}. {error}") from error
        return model

    def predict(self, X: ArrayLike) -> Array:
        raise NotImplementedError


def _array(values: Any) -> Array:
    array = np.array(values)
    require(np.isfinite(array).all(), "It holds a value that is not a number.")
    return array


def _plain(value: Any) -> Any:
    if isinstance(value, Scaler):
        value = asdict(value)
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(part) for part in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value
