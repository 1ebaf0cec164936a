"""From the engine's result to rows. They are prepared first, so that the transaction is short."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import orjson

from evaluation.scoring.loading import Loaded
from evaluation.scoring.models import Analysis, DepartmentResult, Run, TeachingResult
from models_engine import Result, Rules, group_mean
from models_engine.arrays import Floats, plain, ratio, zero_filled
from surveys.base.bulk import insert_rows
from surveys.indicators.models import Questionnaire
from surveys.roster.departments import line_of
from surveys.roster.models import Department

Status = TeachingResult.Status

COUNTS = ("teaching_id", "teacher_id", "department_id", "n", "invited", "status", "detail")
# A trial keeps only these. Trials can be repeated under any weights and trimming, and the
# differences between unrounded scores could be worked back to a single ballot.
ROUNDED = ("score", "low", "high", "grade", "borderline", "rank", "low_response", "quota_tie")
FIGURES = (
    *ROUNDED,
    *("exact", "se", "tier", "rank_best", "rank_worst", "quota_luck"),
    *("weighted", "relative_bp", "eda_bp", "shrunken"),
)


@dataclass(frozen=True)
class Prepared:
    analysis: Analysis
    figures: tuple[str, ...]
    scored: list[tuple[Any, ...]]  # COUNTS, then `figures`
    unscored: list[tuple[Any, ...]]  # COUNTS
    departments: list[DepartmentResult]

    def store(self) -> None:
        self.analysis.save()
        for fields, rows in (((*COUNTS, *self.figures), self.scored), (COUNTS, self.unscored)):
            keyed = ((self.analysis.pk, *row) for row in rows)
            insert_rows(TeachingResult, ("analysis_id", *fields), keyed)
        DepartmentResult.objects.bulk_create(self.departments)


def prepare_rows(
    run: Run, questionnaire: Questionnaire, rules: Rules, loaded: Loaded, result: Result
) -> Prepared:
    som = None if run.trial else result.account["som"]
    analysis = Analysis(
        run=run,
        questionnaire=questionnaire,
        rules=rules.to_data(),
        official=result.account["official"],
        weights=[] if run.trial else result.weights.tolist(),
        groups=result.groups,
        raters=result.raters,
        cutoffs=result.cutoffs,
        grades=[asdict(grade) for grade in result.grades],
        tiers=som["tiers"] if som else [],
        account={} if run.trial else _coarsened(result.account),
        trained=None if run.trial else result.trained,
    )
    figures = ROUNDED if run.trial else FIGURES
    columns = result.subjects.columns() | {"rater_counts": loaded.rater_counts.tolist()}
    details = [] if run.trial else sorted(columns.keys() - {*FIGURES, "n", "withheld"})
    scored: list[tuple[Any, ...]] = []
    unscored: list[tuple[Any, ...]] = []
    for at, subject in enumerate(loaded.subjects):
        if columns["withheld"][at]:
            unscored.append((*subject, Status.WITHHELD.value, "{}"))
        else:
            detail = _json({name: columns[name][at] for name in details})
            values = [columns[name][at] for name in figures]
            scored.append((*subject, Status.SCORED.value, detail, *values))
    for subject in loaded.voided:
        detail = _json({"void_reason": run.voided[str(subject.teaching)]})
        unscored.append((*subject, Status.VOIDED.value, detail))
    departments = [] if run.trial else list(_departments(analysis, loaded, result))
    return Prepared(analysis, figures, scored, unscored, departments)


def _coarsened(account: Mapping[str, Any]) -> dict[str, Any]:
    """These figures follow from whole ballots, and a workbook or chart would give every digit."""

    def rounded(value: Any, places: int) -> Any:
        if isinstance(value, dict):
            return {key: rounded(part, places) for key, part in value.items()}
        if isinstance(value, list):
            return [rounded(part, places) for part in value]
        return round(value, places) if isinstance(value, float) else value

    kept = {"validation": 4, "networks": 5, "reliability": 2}
    return {**account, **{key: rounded(account[key], places) for key, places in kept.items()}}


def _json(data: dict[str, Any]) -> str:
    return orjson.dumps(data).decode()


def _departments(analysis: Analysis, loaded: Loaded, result: Result) -> Iterator[DepartmentResult]:
    parents = dict(Department.objects.order_by().values_list("pk", "parent_id"))
    figures = result.subjects
    members: dict[int | None, list[int]] = defaultdict(list)
    for at in np.flatnonzero(~figures.withheld).tolist():
        for department in line_of(loaded.subjects[at].department, parents):
            members[department].append(at)

    for department, rows in members.items():
        estimate = group_mean(figures.exact[rows], figures.se[rows], loaded.study.scale)
        assert estimate is not None
        grades, subjects = figures.grade[rows], [loaded.subjects[at] for at in rows]
        yield DepartmentResult(
            analysis=analysis,
            department_id=department,
            parent_id=department and parents[department],
            teachings=len(rows),
            teachers=len({subject.teacher for subject in subjects}),
            n=sum(subject.n for subject in subjects),
            invited=sum(subject.invited for subject in subjects),
            score=estimate.mean,
            low=estimate.low,
            high=estimate.high,
            item_means=_column_means(figures.item_means[rows]),
            group_scores=_column_means(figures.group_scores[rows]),
            grade_counts=np.bincount(grades[grades >= 0], minlength=len(result.grades)).tolist(),
        )


def _column_means(table: Floats) -> Any:
    return plain(ratio(zero_filled(table).sum(axis=0), (~np.isnan(table)).sum(axis=0)))
