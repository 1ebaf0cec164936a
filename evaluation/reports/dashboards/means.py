"""Departments' means in one analysis, under today's tree of departments."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np
from django.db.models import Count, QuerySet, Sum

import models_engine as engine
from evaluation.scoring.models import Analysis, DepartmentResult, TeachingResult
from models_engine.arrays import plain, ratio, zero_filled

Figures = Sequence[float | None]


def department_means(
    analysis: Analysis,
    stored: Mapping[int | None, DepartmentResult],
    lines: Mapping[int, list[int]],
) -> dict[int | None, DepartmentResult]:
    """For those in `lines` that have a scored teaching. A line runs from a department upwards.

    A run stores them for the tree of its day. Where a department has moved since, they are worked
    out afresh, so that no mean covers a teaching that its reader cannot see, or misses one.
    """
    scored = analysis.results.filter(status=TeachingResult.Status.SCORED)
    members: dict[int, list[int]] = defaultdict(list)
    teachings, ballots = Counter[int](), Counter[int]()
    for department, count, n in scored.values_list("department").annotate(Count("pk"), Sum("n")):
        for above in lines.get(department, ()):
            members[above].append(department)
            teachings[above] += count
            ballots[above] += n
    means: dict[int | None, DepartmentResult] = {}
    for pk, under in members.items():
        mean = stored.get(pk)
        if mean is None or (mean.teachings, mean.n) != (teachings[pk], ballots[pk]):
            mean = _mean_of(scored.filter(department__in=under), analysis)
        means[pk] = mean
    return means


def _mean_of(scored: QuerySet[TeachingResult], analysis: Analysis) -> DepartmentResult:
    rows = scored.values_list(
        "exact", "se", "teacher", "n", "invited", "grade", "detail__item_means"
    )
    exact, se, teachers, n, invited, grades, item_means = zip(*rows.order_by("pk"), strict=True)
    estimate = engine.group_mean(exact, se, analysis.questionnaire.layout.scale)
    assert estimate is not None
    return DepartmentResult(
        teachings=len(exact),
        teachers=len(set(teachers)),
        n=sum(n),
        invited=sum(invited),
        score=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        item_means=mean_of_each(item_means),
        grade_counts=[grades.count(grade) for grade in range(len(analysis.grades))],
    )


def mean_of_each(rows: Collection[Figures]) -> Figures:
    """Each column's mean, over the rows that have a figure in it."""
    table = np.array(rows, dtype=float)
    means: Figures = plain(ratio(zero_filled(table).sum(axis=0), (~np.isnan(table)).sum(axis=0)))
    return means
