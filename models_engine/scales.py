"""Rating scales: what each option is worth, and which score earns which grade."""

from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, Self

#: The answer code of "not applicable". Every other code is an index into `Scale.options`.
MISSING = 255


def is_chinese(language: str | None) -> bool:
    return (language or "").startswith("zh")


@dataclass(frozen=True)
class Wording:
    """The same words in both interface languages; either may be empty."""

    en: str = ""
    zh: str = ""

    def pick(self, language: str | None) -> str:
        return (self.zh or self.en) if is_chinese(language) else (self.en or self.zh)


@dataclass(frozen=True)
class Option:
    points: float
    label: Wording


@dataclass(frozen=True)
class Scale:
    """A rating scale. `measured` has no options, grades or fixed range."""

    name: str
    options: tuple[Option, ...]  # worst first, so that a higher code is a better answer
    grades: tuple[Wording, ...]  # best first; a grade is stored as its index here
    cutoffs: tuple[float, ...]  # the lowest score of each grade but the last, descending

    @property
    def points(self) -> tuple[float, ...]:
        return tuple(option.points for option in self.options)

    @property
    def lowest(self) -> float:
        return self.options[0].points

    @property
    def highest(self) -> float:
        return self.options[-1].points

    @property
    def is_measured(self) -> bool:
        return not self.options

    @classmethod
    def graded_at_midpoints(
        cls, name: str, options: tuple[Option, ...], grades: tuple[Wording, ...] = ()
    ) -> Self:
        """One grade per option, named after it unless `grades` are given."""
        best_first = options[::-1]
        cutoffs = tuple((a.points + b.points) / 2 for a, b in pairwise(best_first))
        return cls(name, options, grades or tuple(o.label for o in best_first), cutoffs)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["name"],
            tuple(Option(o["points"], Wording(**o["label"])) for o in data["options"]),
            tuple(Wording(**grade) for grade in data["grades"]),
            tuple(data["cutoffs"]),
        )


def _options(*rows: tuple[float, str, str]) -> tuple[Option, ...]:
    return tuple(Option(points, Wording(en, zh)) for points, en, zh in rows)


FOUR_LEVEL = Scale.graded_at_midpoints(
    "four-level",
    _options(
        (45, "Poor", "较差"), (60, "Fair", "一般"), (75, "Good", "良好"), (90, "Excellent", "优秀")
    ),
)
FIVE_GRADE = Scale.graded_at_midpoints(
    "five-grade",
    _options(
        (1, "Fail", "不合格"),
        (2, "Pass", "合格"),
        (3, "Average", "中等"),
        (4, "Good", "良好"),
        (5, "Excellent", "优秀"),
    ),
)
AGREEMENT = Scale.graded_at_midpoints(
    "agreement",
    _options(
        (1, "Strongly disagree", "非常不同意"),
        (2, "Disagree", "不同意"),
        (3, "Neutral", "一般"),
        (4, "Agree", "同意"),
        (5, "Strongly agree", "非常同意"),
    ),
    FIVE_GRADE.grades,
)
PERCENT = Scale(
    "percent",
    _options(*((n, str(n), str(n)) for n in range(101))),
    FIVE_GRADE.grades,
    (90, 80, 70, 60),
)
MEASURED = Scale("measured", (), (), ())

SCALES = {s.name: s for s in (FOUR_LEVEL, FIVE_GRADE, AGREEMENT, PERCENT, MEASURED)}
