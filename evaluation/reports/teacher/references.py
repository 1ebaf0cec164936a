"""Fetching the means that reports are compared with."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import orjson

from evaluation.reports.teacher.comparison import Parents, Unit, Units, references_for
from evaluation.reports.teacher.history import Past
from evaluation.reports.visibility import may_see_university_mean
from evaluation.scoring.models import TeachingResult
from surveys.base.prepared import run_prepared

# Some departments, all above them and the university, each with the means that it has.
MEANS = """
    WITH RECURSIVE line AS (
        SELECT id, name, parent_id FROM roster_department WHERE id IN %s
        UNION
        SELECT above.id, above.name, above.parent_id
        FROM roster_department above JOIN line ON above.id = line.parent_id
    )
    SELECT mean.analysis_id, unit.parent_id, unit.id, unit.name, mean.teachings, mean.teachers,
        mean.score, CAST(mean.item_means AS text), CAST(mean.group_scores AS text)
    FROM (SELECT * FROM line UNION ALL SELECT NULL, NULL, NULL) unit
    LEFT JOIN scoring_departmentresult mean
        ON mean.analysis_id IN %s AND COALESCE(mean.department_id, 0) = COALESCE(unit.id, 0)
"""


def references_of(
    scored: Sequence[TeachingResult], histories: Mapping[int, list[Past]], overseen: set[int] | None
) -> dict[int, list[Unit]]:
    """By result, the means that a reader who oversees these departments may see beside it."""
    if not scored:
        return {}
    taught_in = {
        result.pk: {
            past.department
            for past in histories[result.teacher_id]
            if past.analysis == result.analysis_id and past.exact is not None
        }
        for result in scored
    }
    analyses = {result.analysis_id for result in scored}
    units, parents = _means(set().union(*taught_in.values()), analyses)
    chosen = {
        r.pk: references_for(r.department_id, taught_in[r.pk], units[r.analysis_id], parents)
        for r in scored
    }
    if overseen:  # a head can subtract more than their own score, so gets what dashboards give
        wide = {pk for pk in analyses if may_see_university_mean(pk, overseen)}
        for result in scored:
            allowed = {*overseen, None} if result.analysis_id in wide else overseen
            chosen[result.pk] = [unit for unit in chosen[result.pk] if unit.department in allowed]
    return chosen


def _means(
    departments: Collection[int], analyses: Collection[int]
) -> tuple[Mapping[int, Units], Parents]:
    units: dict[int, dict[int | None, Unit]] = defaultdict(dict)
    parents = {}
    for row in run_prepared(MEANS, [[*departments], [*analyses]]):
        analysis, parent, department, *facts, items, groups = row
        parents[department] = parent
        if analysis:
            means = orjson.loads(items), orjson.loads(groups)
            units[analysis][department] = Unit._make([department, *facts, *means])
    return units, parents
