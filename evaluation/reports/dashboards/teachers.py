"""A teacher's score: the mean over their scored teachings on one questionnaire."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import models_engine as engine
from evaluation.reports.dashboards.scope import Scope
from evaluation.reports.dashboards.teachings import teacher_label
from evaluation.reports.formats import shown
from evaluation.reports.teacher.history import teacher_score
from models_engine.scales import Scale
from surveys.base.alphabet import alphabetical
from surveys.base.prose import listed


@dataclass
class Teacher:
    pk: int
    name: str
    number: str
    scale: Scale
    scores: list[float] = field(default_factory=list)
    errors: list[float | None] = field(default_factory=list)
    departments: set[str] = field(default_factory=set)
    ballots: int = 0
    invited: int = 0
    last_interval: tuple[float | None, float | None] = (None, None)

    @property
    def teachings(self) -> int:
        return len(self.scores)

    @property
    def exact(self) -> float:
        return fmean(self.scores)

    @property
    def score(self) -> float:
        return teacher_score(self.scores)

    @property
    def rate(self) -> float | None:
        return self.ballots / self.invited if self.invited else None

    @property
    def department(self) -> str:
        return listed(sorted(self.departments, key=alphabetical))

    @cached_property
    def interval(self) -> tuple[float | None, float | None]:
        if len(self.scores) == 1:
            return self.last_interval
        estimate = engine.group_mean(self.scores, self.errors, self.scale)
        assert estimate is not None
        return shown(estimate.low), shown(estimate.high)


def teachers_in(scope: Scope) -> list[Teacher]:
    """Best first."""
    rows = scope.scored.order_by("pk").values_list(
        *("teacher", "teacher__name", "teacher__number", "teacher__is_erased", "department"),
        *("exact", "se", "low", "high", "n", "invited"),
    )
    teachers: dict[int, Teacher] = {}
    for pk, name, number, erased, department, exact, se, low, high, n, invited in rows:
        if pk not in teachers:
            teachers[pk] = Teacher(pk, *teacher_label(name, number, erased), scope.layout.scale)
        teacher = teachers[pk]
        teacher.scores.append(exact)
        teacher.errors.append(se)
        teacher.departments.add(scope.tree.departments[department].name)
        teacher.ballots += n
        teacher.invited += invited
        teacher.last_interval = (low, high)
    return sorted(teachers.values(), key=lambda teacher: (-teacher.exact, teacher.pk))


def find_teachers(scope: Scope, text: str, sort: str) -> list[Teacher]:
    words = text.casefold().split()
    teachers = [
        teacher
        for teacher in teachers_in(scope)
        if all(word in f"{teacher.name} {teacher.number}".casefold() for word in words)
    ]
    keys: dict[str, Callable[[Teacher], str | float]] = {
        "teacher": lambda teacher: alphabetical(teacher.name),
        "department": lambda teacher: alphabetical(teacher.department),
        "teachings": lambda teacher: teacher.teachings,
        "ballots": lambda teacher: teacher.ballots,
        "rate": lambda teacher: teacher.rate or 0,
        "score": lambda teacher: teacher.exact,
    }
    if key := keys.get(sort.removeprefix("-")):
        teachers.sort(key=key, reverse=sort.startswith("-"))
    return teachers
