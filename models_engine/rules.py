"""The scoring policy and the models' settings. Both check themselves and round-trip as JSON."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import pairwise
from math import isfinite
from numbers import Integral, Real
from typing import Any, Self

from models_engine.arrays import MAX_MAGNITUDE, plain
from models_engine.notes import EngineError

#: The students' key in `Rules.rater_weights`.
STUDENTS = "student"
MIN_THRESHOLD, MAX_THRESHOLD = 3, 1000
MAX_TRIM = 0.25
NETWORKS = ("relative_bp", "eda_bp")
WEIGHTINGS = ("combined", "product", "ahp", "entropy", "equal", "manual")
OFFICIAL_SCORES = ("weighted", *NETWORKS, "shrunken")
LOW_RESPONSE_ACTIONS = ("flag", "ungraded")
BP_PRESETS = ("default", "paper1", "paper2")
PRESETS = ("default", "published")
#: The least and greatest value of each whole number in `ModelSettings`.
SETTING_RANGES = {
    "seed": (0, 2**32 - 1),
    "hidden": (1, 200),
    "som_side": (2, 20),
    "tiers": (1, 10),
    "sample": (100, 200_000),
}


@dataclass(frozen=True)
class _Settings:
    def to_data(self) -> dict[str, Any]:
        return {f.name: plain(getattr(self, f.name)) for f in fields(self)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Missing keys take their defaults, so `{}` is the default."""
        for name in sorted(data.keys() - {f.name for f in fields(cls)}):
            raise EngineError("unknown_setting", field=name)
        return cls(**data)


@dataclass(frozen=True)
class Rules(_Settings):
    """A policy. Raises `EngineError` when built with a value that makes no sense."""

    threshold: int = 5
    #: combined: AHP between groups, entropy within them. product: as paper 2 publishes it.
    weighting: str = "combined"
    #: Node code (`ROOT` for the top level) → one matrix per expert, over that node's children.
    judgements: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    #: Node code → its adopted AHP weight among its siblings. Used where there is no matrix.
    local_weights: Mapping[str, float] = field(default_factory=dict)
    #: Item code → weight in any unit, for `weighting="manual"`.
    manual_weights: Mapping[str, float] = field(default_factory=dict)
    official: str = "weighted"
    min_response_rate: float = 0.5
    #: Under that rate a teaching is flagged; "ungraded" also denies it a grade and a rank.
    low_response: str = "flag"
    #: The share of ballots dropped at each end.
    trim: float = 0.0
    exclude_one_answer: bool = False
    #: `STUDENTS` or a `RaterGroup.name` → weight in any unit. Empty: the students alone.
    rater_weights: Mapping[str, float] = field(default_factory=dict)
    #: Falling, one fewer than the scale has grades. Empty: the scale's own.
    cutoffs: tuple[float, ...] = ()
    #: The largest share of a department that may get each grade, best first: (0.2,) caps the top
    #: grade at 20%. A quota can lower the grade that the cut-offs give, but never raises it.
    quotas: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        _check_whole("threshold", self.threshold, MIN_THRESHOLD, MAX_THRESHOLD)
        _check_choice("weighting", self.weighting, WEIGHTINGS)
        _check_choice("official", self.official, OFFICIAL_SCORES)
        _check_choice("low_response", self.low_response, LOW_RESPONSE_ACTIONS)
        _check_choice("exclude_one_answer", self.exclude_one_answer, (False, True))
        _check_number("min_response_rate", self.min_response_rate, 0, 1)
        _check_number("trim", self.trim, 0, MAX_TRIM)
        for name in ("local_weights", "manual_weights", "rater_weights"):
            weights = getattr(self, name)
            needed = name == "manual_weights" and self.weighting == "manual"
            if not isinstance(weights, Mapping) or (
                (weights or needed)
                and not (_are_shares(weights.values()) and any(weights.values()))
            ):
                raise EngineError("bad_weights", field=name)
        if self.rater_weights and not self.rater_weights.get(STUDENTS):
            raise EngineError("no_student_weight")
        if not isinstance(self.judgements, Mapping) or not all(
            isinstance(matrices, list | tuple) for matrices in self.judgements.values()
        ):
            raise EngineError("matrix_not_square")
        if not _are_numbers(self.cutoffs) or any(a <= b for a, b in pairwise(self.cutoffs)):
            raise EngineError("bad_cutoffs")
        if not _are_shares(self.quotas) or sum(self.quotas) > 1 + 1e-9:
            raise EngineError("bad_quotas")
        for name in ("cutoffs", "quotas"):
            object.__setattr__(self, name, tuple(getattr(self, name)))


@dataclass(frozen=True)
class ModelSettings(_Settings):
    """How the networks and the map are trained."""

    seed: int = 0
    #: False skips the networks and the map, unless the policy makes a network official.
    learners: bool = True
    bp: str = "default"
    eda: str = "default"
    som: str = "default"
    #: The BP network's hidden neurons; None leaves it to the preset.
    hidden: int | None = None
    #: The map is `som_side` × `som_side` neurons, merged into at most `tiers` tiers.
    som_side: int = 5
    tiers: int = 5
    #: Above this many rows, the networks are trained and validated on a seeded sample.
    sample: int = 10_000
    #: An earlier run's `Result.trained`, to score with instead of training.
    trained: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        _check_choice("learners", self.learners, (False, True))
        _check_choice("bp", self.bp, BP_PRESETS)
        _check_choice("eda", self.eda, PRESETS)
        _check_choice("som", self.som, PRESETS)
        for name, limits in SETTING_RANGES.items():
            if name != "hidden" or self.hidden is not None:
                _check_whole(name, getattr(self, name), *limits)


def _are_numbers(values: Any) -> bool:
    return isinstance(values, Iterable) and all(isinstance(v, Real) and isfinite(v) for v in values)


def _are_shares(values: Any) -> bool:
    return _are_numbers(values) and all(0 <= value <= MAX_MAGNITUDE for value in values)


def _check_choice(name: str, value: Any, choices: tuple[Any, ...]) -> None:
    if value not in choices:
        raise EngineError("bad_choice", field=name, choices=", ".join(map(str, choices)))


def _check_number(name: str, value: Any, lowest: float, highest: float) -> None:
    if not (_are_numbers([value]) and lowest <= value <= highest):
        raise EngineError("bad_number", field=name, lowest=lowest, highest=highest)


def _check_whole(name: str, value: Any, lowest: int, highest: int) -> None:
    if not (isinstance(value, Integral) and lowest <= int(value) <= highest):
        raise EngineError("bad_whole_number", field=name, lowest=lowest, highest=highest)
