"""Whose grade differs between two runs of one campaign."""

from typing import NamedTuple

from evaluation.scoring.models import Run, TeachingResult
from models_engine.scales import Wording


class Standing(NamedTuple):
    status: str  # a `TeachingResult.Status`
    score: float | None
    grade: int | None  # 0 is the best
    grade_name: Wording | None


class GradeChange(NamedTuple):
    teaching_id: int
    before: Standing
    after: Standing

    @property
    def direction(self) -> str:
        """Up or down; other if the teaching has no grade in one of the runs."""
        if self.before.grade is None or self.after.grade is None:
            return "other"
        return "up" if self.after.grade < self.before.grade else "down"


def grade_changes(before: Run, after: Run) -> list[GradeChange]:
    """The teachings in both runs whose grade or status differs, in the order of their ids."""
    old, new = _standings(before), _standings(after)
    return [
        GradeChange(pk, old[pk], new[pk])
        for pk in sorted(old.keys() & new.keys())
        if (old[pk].status, old[pk].grade) != (new[pk].status, new[pk].grade)
    ]


def _standings(run: Run) -> dict[int, Standing]:
    standings = {}
    for analysis in run.analyses.all():
        names = {grade: analysis.grade_name(grade) for grade in range(len(analysis.grades))}
        rows = TeachingResult.objects.filter(analysis=analysis)
        for pk, status, score, grade in rows.values_list("teaching", "status", "score", "grade"):
            name = None if grade is None else names[grade]
            standings[pk] = Standing(status, score, grade, name)
    return standings
