"""A scale while it is being edited. Numbers stay as typed until it is saved."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

from django.utils.translation import gettext as _

from models_engine.scales import SCALES, Option, Scale, Wording
from surveys.base.errors import Refused
from surveys.base.sheets import to_number
from surveys.indicators.checking import MOST_BUTTONS, MOST_OPTIONS


@dataclass
class Step:
    """An option with its points, or a grade with its cut-off."""

    number: str = ""
    wording: Wording = field(default_factory=Wording)


@dataclass
class DraftScale:
    options: list[Step]  # best first; for a range, only its two ends
    grades: list[Step]  # best first
    is_range: bool = False

    @classmethod
    def of(cls, scale: Scale) -> Self:
        options = [Step(f"{one.points:g}", one.label) for one in reversed(scale.options)]
        cutoffs = [*(f"{cutoff:.12g}" for cutoff in scale.cutoffs), ""]
        grades = [Step(*pair) for pair in zip(cutoffs, scale.grades, strict=True)]
        if len(options) > MOST_BUTTONS:
            return cls([options[0], options[-1]], grades, is_range=True)
        return cls(options, grades)

    def scale(self) -> Scale:
        cutoffs = tuple(_number(grade, _("Cut-off")) for grade in self.grades[:-1])
        grades = tuple(grade.wording for grade in self.grades)
        scale = Scale("custom", self._options(), grades, cutoffs)
        presets = (one for one in SCALES.values() if replace(scale, name=one.name) == one)
        return next(presets, scale)

    def _options(self) -> tuple[Option, ...]:
        points = [_number(option, _("Points")) for option in self.options]
        if not (self.is_range and points):
            labels = [option.wording for option in self.options]
            return tuple(map(Option, points[::-1], labels[::-1]))
        high, low = points[0], points[-1]
        if not (high.is_integer() and low.is_integer() and 0 < high - low < MOST_OPTIONS):
            raise Refused(
                _("A range runs upwards over whole numbers, and has up to %(limit)s of them.")
                % {"limit": MOST_OPTIONS}
            )
        return tuple(Option(n, Wording(str(n), str(n))) for n in range(int(low), int(high) + 1))

    def grade_at_midpoints(self) -> None:
        """One grade per option. The grades keep their names if there are as many already."""
        points = [_number(option, _("Points")) for option in self.options]
        cutoffs = [*(f"{(a + b) / 2:.12g}" for a, b in pairwise(points)), ""]
        named = self.grades if len(self.grades) == len(self.options) else self.options
        self.grades = [Step(n, step.wording) for n, step in zip(cutoffs, named, strict=False)]


def _number(step: Step, title: str) -> float:
    number = to_number(step.number)
    if number is None:
        raise Refused(
            _("%(title)s of “%(label)s”: type a number.")
            % {"title": title, "label": step.wording.en or step.wording.zh}
        )
    return number
