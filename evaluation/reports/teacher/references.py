"""Fetching the means that reports are compared with."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import orjson

from evaluation.reports.teacher.comparison import Unit, Units, references_for
from evaluation.reports.teacher.history import Past
from evaluation.reports.visibility import analyses_reaching_beyond, may_see_university_mean
from evaluation.scoring.models import TeachingResult
from surveys.base.prepared import run_prepared

# The means of some departments, of all that were above them in each run, and of the university.
MEANS = """
    WITH RECURSIVE line AS (
        SELECT id, analysis_id, parent_id FROM scoring_departmentresult
        WHERE (department_id IN %s OR department_id IS NULL) AND analysis_id IN %s
        UNION
        SELECT above.id, above.analysis_id, above.parent_id FROM scoring_departmentresult above
        JOIN line ON above.analysis_id = line.analysis_id AND above.department_id = line.parent_id
    )
    SELECT mean.analysis_id, mean.department_id, mean.parent_id,
        (SELECT name FROM roster_department WHERE id = mean.department_id),
        mean.teachings, mean.teachers, mean.n, mean.score,
        CAST(mean.item_means AS text), CAST(mean.group_scores AS text)
    FROM line JOIN scoring_departmentresult mean ON mean.id = line.id
"""


def references_of(
    scored: Sequence[TeachingResult], histories: Mapping[int, list[Past]], overseen: set[int] | None
) -> dict[int, list[Unit]]:
    """By result, the means that a reader who oversees these departments may see beside it."""
    if not scored:
        return {}
    own = {result.pk: _scored_in(result, histories[result.teacher_id]) for result in scored}
    units = _means(
        {department for each in own.values() for taught in each.values() for department in taught},
        {analysis for each in own.values() for analysis in each},
    )
    chosen = {r.pk: _choose(r, own[r.pk], units) for r in scored}
    if overseen:  # a head can subtract more than their own score, so gets what dashboards give
        analyses = {result.analysis for result in scored}
        wide = {each.pk for each in analyses if may_see_university_mean(each, overseen)}
        moved = set(analyses_reaching_beyond(overseen).filter(analysis__in=analyses))
        for result in scored:
            allowed: set[int | None] = set() if result.analysis_id in moved else {*overseen}
            if result.analysis_id in wide:
                allowed.add(None)
            chosen[result.pk] = [unit for unit in chosen[result.pk] if unit.department in allowed]
    return chosen


def _scored_in(result: TeachingResult, history: list[Past]) -> dict[int, set[int]]:
    """Where the teacher has a score: in their first version that has one, then in this analysis."""
    same = result.analysis.run.campaign_id, result.analysis.questionnaire_id
    scored = [p for p in history if (p.campaign, p.questionnaire) == same and p.exact is not None]
    first = next((past.analysis for past in scored if past.is_released), result.analysis_id)
    return {
        analysis: {past.department for past in scored if past.analysis == analysis}
        for analysis in (first, result.analysis_id)
    }


def _choose(
    result: TeachingResult, own: dict[int, set[int]], units: Mapping[int, Units]
) -> list[Unit]:
    """A correction repeats only means that the teacher already has, over the same teachings.

    Any other could be subtracted from the first version's, to leave a voided teaching's score.
    """
    this, first = result.analysis_id, next(iter(own))
    safe = references_for(result.department_id, own[this], units[this])
    if this == first:
        return safe
    known = {
        unit.extent
        for department in own[first]
        for unit in references_for(department, own[first], units[first])
    }
    return [unit for unit in safe if unit.extent in known]


def _means(departments: Collection[int], analyses: Collection[int]) -> Mapping[int, Units]:
    units: dict[int, dict[int | None, Unit]] = defaultdict(dict)
    for row in run_prepared(MEANS, [[*departments], [*analyses]]):
        analysis, department, *facts, items, groups = row
        means = orjson.loads(items), orjson.loads(groups)
        units[analysis][department] = Unit._make([department, *facts, *means])
    return units
