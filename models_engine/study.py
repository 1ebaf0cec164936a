"""The pipeline's input: one questionnaire's ballots, or a table with a row per subject.

Shapes use B for ballots, J for items and S for subjects (teachings).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from models_engine.arrays import Array, as_numbers, is_masked
from models_engine.notes import EngineError
from models_engine.scales import MISSING, Scale

#: The code of the tree's root, under which the top-level indicators are compared.
ROOT = ""


@dataclass(frozen=True)
class Indicator:
    """A node of the indicator tree. A node with no children is an item."""

    code: str
    children: tuple["Indicator", ...] = ()
    #: A reverse-scored item, or a cost column. Pass its answers as given; the engine turns them.
    reverse: bool = False
    #: `measured` only: the column's fixed (lowest, highest). Grades need one on every item.
    bounds: tuple[float, float] | None = None


def walk(indicators: Sequence[Indicator]) -> Iterator[Indicator]:
    """Every node, depth first, each group before its children."""
    for node in indicators:
        yield node
        yield from walk(node.children)


def leaves(indicators: Sequence[Indicator]) -> tuple[Indicator, ...]:
    return tuple(node for node in walk(indicators) if not node.children)


@dataclass(frozen=True, eq=False)
class RaterGroup:
    """A named group's ratings (supervisors, peers, self), already averaged per subject."""

    name: str  # its key in `Rules.rater_weights`
    scale: Scale
    scores: Array  # (S,) points on `scale`; NaN where the group gave no rating

    def __post_init__(self) -> None:
        object.__setattr__(self, "scores", _as_array(self.scores, self.name))


@dataclass(frozen=True, eq=False)
class Study:
    """Everything that one run scores together.

    `answers` and `overall` are read by dtype. `uint8` holds answer codes: indexes into
    `scale.options`, or `scales.MISSING`. Any other dtype holds points, with NaN for no answer.

    With `subject=None` the study is a table: each row is a subject and no threshold applies.

    Lists and pandas objects serve as arrays, and always hold points. A data frame whose headers
    include every item's code is read by those headers.
    """

    scale: Scale
    indicators: tuple[Indicator, ...]  # the top level of the tree
    answers: Array  # (B, J), columns in the order of `items`
    subject: Array | None = None  # (B,) each ballot's subject, from 0 to S − 1
    n_subjects: int | None = None  # S; give it if the last subjects may have no ballots
    overall: Array | None = None  # (B,) the overall item: the networks' target
    teacher: Array | None = None  # (S,) any ids; validation holds whole teachers out
    department: Array | None = None  # (S,) any ids; quotas apply within one
    invited: Array | None = None  # (S,) students invited; 0 if unknown
    label: Array | None = None  # (S,) the target if there is no overall item; NaN for none
    label_scale: Scale | None = None  # the scale of `label`, if it is not `scale`
    raters: tuple[RaterGroup, ...] = ()

    def __post_init__(self) -> None:
        answers: Any = self.answers
        codes = [item.code for item in self.items]
        if hasattr(answers, "columns") and set(answers.columns) >= set(codes):
            answers = answers[codes]
        given = {"answers": answers, "overall": self.overall}
        for name, values in given.items():
            if is_masked(values) and values.dtype == np.uint8 and not self.scale.is_measured:
                given[name] = values.filled(MISSING)  # so that codes stay codes
        for name, values in (given | {"subject": self.subject, "label": self.label}).items():
            if values is not None:
                object.__setattr__(self, name, _as_array(values, name))

    @property
    def items(self) -> tuple[Indicator, ...]:
        """The tree's leaves, depth first."""
        return leaves(self.indicators)

    @property
    def groups(self) -> tuple[Indicator, ...]:
        """The tree's inner nodes, depth first."""
        return tuple(node for node in walk(self.indicators) if node.children)

    @property
    def score_range(self) -> tuple[float, float]:
        return (0, 100) if self.scale.is_measured else (self.scale.lowest, self.scale.highest)

    @property
    def is_table(self) -> bool:
        return self.subject is None

    @property
    def size(self) -> int:
        """S, the number of subjects."""
        if self.subject is None:
            return len(self.answers)
        if self.n_subjects is not None:
            return self.n_subjects
        return int(np.nan_to_num(self.subject).max(initial=0)) + bool(len(self.subject))


def _as_array(values: Any, field: str) -> Array:
    try:
        array = as_numbers(values)
    except (TypeError, ValueError) as error:
        raise EngineError("not_numbers", field=field) from error
    # pandas picks uint8 for small numbers by itself, and they are still points.
    is_codes = isinstance(values, np.ndarray)
    return array.astype(float) if array.dtype == np.uint8 and not is_codes else array
