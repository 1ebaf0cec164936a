"""Which means a teacher may see without being able to work out a colleague's score."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from surveys.roster.departments import Parents, line_of

#: A mean, and whatever subtraction leaves of it, must cover this many other teachers.
FEWEST_COLLEAGUES = 2


class Unit(NamedTuple):
    """The means of a department or, with no department, of the university."""

    department: int | None
    parent: int | None  # when the run was made
    name: str | None
    teachings: int
    teachers: int
    ballots: int
    score: float
    item_means: list[float | None]
    group_scores: list[float | None]

    @property
    def extent(self) -> tuple[int | None, int, int, int]:
        """What changes when a teaching joins or leaves the unit."""
        return self.department, self.teachings, self.teachers, self.ballots


Units = Mapping[int | None, Unit]  # None is the university


def references_for(department: int, taught_in: Iterable[int], units: Units) -> list[Unit]:
    """The nearest safe unit above `department`, then the university; fewer if they are not safe.

    `taught_in` is every department where the teacher has a score in this analysis. The choice is
    made over all of them at once, because the teacher can lay their reports side by side.
    """
    parents = {pk: unit.parent for pk, unit in units.items() if pk}
    shown: set[int | None] = {None}
    if None not in units or not _is_safe(shown, units, parents):
        return []
    for own in sorted({department, *taught_in}):
        for unit in line_of(own, parents):
            if unit in units and _is_safe(shown | {unit}, units, parents):
                shown.add(unit)
                break
    nearest = units[next(unit for unit in line_of(department, parents) if unit in shown)]
    university = units[None]
    return [nearest] if nearest.teachings == university.teachings else [nearest, university]


def _is_safe(shown: set[int | None], units: Units, parents: Parents) -> bool:
    colleagues = {unit: units[unit].teachers - 1 for unit in shown}
    teachings = {unit: units[unit].teachings for unit in shown}
    for unit in shown - {None}:
        above = next(other for other in line_of(unit, parents)[1:] if other in shown)
        colleagues[above] -= units[unit].teachers - 1
        teachings[above] -= units[unit].teachings
    return all(colleagues[unit] >= FEWEST_COLLEAGUES or not teachings[unit] for unit in shown)
