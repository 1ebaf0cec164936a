"""Whose grade differs between two runs of one campaign."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from evaluation.scoring.models import Analysis, Run, TeachingResult
from models_engine.scales import Wording
from surveys.base.alphabet import Alphabetical
from surveys.roster.models import Person


class Standing(NamedTuple):
    status: str  # a `TeachingResult.Status`
    score: float | None
    grade: int | None  # 0 is the best
    grade_name: Wording | None
    by_quota: bool  # the score alone would earn a better grade


class GradeChange(NamedTuple):
    teaching_id: int
    result_id: int  # in the later run
    before: Standing
    after: Standing

    @property
    def direction(self) -> str:
        """Up or down; other if the teaching has no grade in one of the runs."""
        if self.before.grade is None or self.after.grade is None:
            return "other"
        return "up" if self.after.grade < self.before.grade else "down"

    @property
    def distance(self) -> float:
        """How far the score moves; 0 if one of the runs gives none."""
        before, after = self.before.score, self.after.score
        return 0 if before is None or after is None else abs(after - before)


def grade_changes(before: Run, after: Run) -> list[GradeChange]:
    """The teachings in both runs whose grade or status differs, by the teacher's name."""
    analyses = list(
        Analysis.objects.filter(run__in=[before, after]).only("run", "grades", "cutoffs")
    )
    names = {(a.pk, n): a.grade_name(n) for a in analyses for n in range(len(a.grades))}
    cutoffs = {analysis.pk: analysis.cutoffs for analysis in analyses}

    def rows(run: Run, *more: str) -> Iterable[Any]:
        results = TeachingResult.objects.filter(
            analysis__in=[analysis for analysis in analyses if analysis.run_id == run.pk]
        )
        return results.values_list("status", "grade", "score", "analysis", "teaching", *more)

    def standing(status: str, grade: Any, score: Any, analysis: int) -> Standing:
        by_quota = bool(grade) and score >= cutoffs[analysis][grade - 1]
        return Standing(status, score, grade, names.get((analysis, grade)), by_quota)

    # Two plain scans are quicker than a join, whose plan is poor on a run that has just ended.
    earlier, by_teacher = {row[4]: row for row in rows(before)}, defaultdict(list)
    for new in rows(after, "pk", "teacher"):
        teaching, result, teacher = new[4:]
        if (old := earlier.get(teaching)) and old[:2] != new[:2]:
            change = GradeChange(teaching, result, standing(*old[:4]), standing(*new[:4]))
            by_teacher[teacher].append(change)
    teachers = Person.objects.filter(pk__in=by_teacher).order_by(Alphabetical("name"), "pk")
    return [c for pk in teachers.values_list("pk", flat=True) for c in sorted(by_teacher[pk])]
