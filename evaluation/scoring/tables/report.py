"""An analysis as plain data. The summary and the workbook are both written from it."""

from typing import Any

import numpy as np

from models_engine.arrays import plain

from .analysis import Analysis


def analysis_data(analysis: Analysis, language: str = "en") -> dict[str, Any]:
    """JSON-ready, with None for "no data". The keys are listed in docs/command-line-analyze.md."""
    plan, result = analysis.plan, analysis.result
    account = result.account
    grades = [grade.pick(language) for grade in result.grades]
    return {
        "rows": analysis.rows,
        "scale": plan.scale,
        "row_is": "ballot" if plan.group else "subject",
        "key_columns": list(plan.group or plan.names),
        "items": list(result.items),
        "overall": plan.overall or None,
        "costs": list(plan.costs),
        "indicator_groups": plan.indicator_groups,
        "groups": list(result.groups),
        "threshold": analysis.rules.threshold if plan.group else None,
        "seed": analysis.settings.seed,
        "grades": grades,
        "cutoffs": list(result.cutoffs),
        "assumptions": [*plan.assumptions, *analysis.warnings],
        "notes": account["notes"],
        "weights": dict(zip(result.items, result.weights.tolist(), strict=True)),
        "weighting": account["weights"],
        "subjects": _subjects(analysis, grades),
        "validation": account["validation"],
        "training": account["training"],
        "verdicts": account["verdicts"],
        "skipped": account["skipped"],
        "networks": account["networks"],
        "som": account["som"],
        "reliability": account["reliability"],
        "counts": account["counts"],
    }


def _subjects(analysis: Analysis, grades: list[str]) -> list[dict[str, Any]]:
    subjects = analysis.result.subjects
    columns = {
        "key": list(map(list, analysis.keys)),
        "n": subjects.n.tolist(),
        "withheld": subjects.withheld.tolist(),
        # Without the last bits' noise, a unanimous 5 is 5 and lies within its interval.
        "score": plain(subjects.exact.round(10)),
        "shown": plain(subjects.score),
        **subjects.columns("low", "high", "tier"),
        "grade": [None if grade < 0 else grades[grade] for grade in subjects.grade.tolist()],
        "borderline": np.where(subjects.withheld, np.array(None), subjects.borderline).tolist(),
        **subjects.columns("rank", "rank_best", "rank_worst", "relative_bp", "eda_bp", "shrunken"),
        **subjects.columns("overall", "item_means", "group_scores"),
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
