"""Two runs side by side: their settings, weights, errors and scores."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.reports.charts import plots
from evaluation.reports.charts.figures import Figure, Section, Stat
from evaluation.reports.charts.tables import Link, Table, written
from evaluation.reports.dashboards.scope import SCORED, analyses_of
from evaluation.reports.dashboards.teachings import RENAMED, teacher_label
from evaluation.reports.names import indicator_names
from evaluation.reports.runs.networks import MODELS
from evaluation.scoring import wording
from evaluation.scoring.grade_changes import GradeChange, Standing
from evaluation.scoring.models import Analysis, Run, TeachingResult
from surveys.base.prose import listed
from surveys.base.sheets import Column


def compare_runs(first: Run, second: Run) -> list[Section]:
    """A section for each questionnaire that both used."""
    earlier = {analysis.questionnaire_id: analysis for analysis in analyses_of(first)}
    return [
        _section(earlier[analysis.questionnaire_id], analysis)
        for analysis in analyses_of(second)
        if analysis.questionnaire_id in earlier
    ]


def _sides(number_format: str = "") -> list[Column]:
    return [Column(_("First run"), number_format), Column(_("Second run"), number_format)]


def _section(first: Analysis, second: Analysis) -> Section:
    section = Section(f"questionnaire-{second.questionnaire_id}", str(second.questionnaire))
    section.stats = _movement(first, second)
    if settings := list(_settings(first, second)):
        section.table = Table(_("What differs"), [Column(_("Setting")), *_sides()], settings)
    else:
        section.paragraphs.append(_("Both runs had the same rules and settings."))
    layout = second.questionnaire.layout
    names = indicator_names(layout.indicators)
    items = [f"{item.code} {names[item.code]}" for item in layout.items]
    series = {_("First run"): first.weights, _("Second run"): second.weights}
    rows = list(zip(items, first.weights, second.weights, strict=True))
    table = Table(_("Weight of each item"), [Column(_("Item")), *_sides("0.0%")], rows)
    section.figures.append(
        Figure(plots.bars(items, series, _("Weight"), number_format="~%"), table)
    )
    errors = [side.account["validation"] for side in (first, second)]
    if models := [model for model in MODELS if any(model in side for side in errors)]:
        labels = [wording.model_names()[model] for model in models]
        rmse = [[side.get(model, {}).get("rmse") for model in models] for side in errors]
        rows = list(zip(labels, *rmse, strict=True))
        table = Table(_("Held-out errors"), [Column(_("Model")), *_sides("0.0000")], rows)
        spec = plots.bars(labels, dict(zip(series, rmse, strict=True)), "RMSE")
        section.figures.append(Figure(spec, table, _("Smaller is better.")))
    return section


def _movement(first: Analysis, second: Analysis) -> list[Stat]:
    old, new = (
        {pk: rest for pk, *rest in scored.values_list("teaching", "score", "tier", "grade")}
        for scored in (side.results.filter(status=SCORED) for side in (first, second))
    )
    if not (both := sorted(old.keys() & new.keys())):
        return []
    before, after = (np.array([side[pk] for pk in both], dtype=float) for side in (old, new))
    moved = np.abs(after[:, 0] - before[:, 0])
    differs = (np.nan_to_num(before, nan=-1) != np.nan_to_num(after, nan=-1)).sum(axis=0)
    largest = _("Largest: %(points)s") % {"points": written(moved.max(), "0.00")}
    return [
        Stat(_("Teachings scored in both"), str(len(both))),
        Stat(_("Mean change of score"), written(moved.mean(), "0.00"), largest),
        Stat(_("In another grade"), str(differs[2])),
        Stat(_("In another tier"), str(differs[1])),
    ]


def _settings(first: Analysis, second: Analysis) -> Iterator[list[str]]:
    old, new = (side.rules | side.run.settings for side in (first, second))
    for key, name in wording.setting_names().items():
        if old.get(key) != new.get(key):
            yield [name, _worded(key, old.get(key)), _worded(key, new.get(key))]
    if first.run.voided != second.run.voided:
        yield [_("Voided teachings"), *(str(len(side.run.voided)) for side in (first, second))]
    if first.run.reuses_id != second.run.reuses_id:
        reused = (_worded("", bool(side.run.reuses_id)) for side in (first, second))
        yield [wording.setting_names()["trained"], *reused]


def _worded(key: str, value: Any) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if value in (None, [], {}):
        return _("Not set")
    if isinstance(value, str):
        choices = wording.model_names() | wording.weighting_names() | wording.preset_names()
        return (choices | wording.low_response_names()).get(value, value)
    if key == "judgements":
        return _("Matrices: %(count)s") % {"count": sum(map(len, value.values()))}
    if isinstance(value, dict):
        names = wording.rater_names() if key == "rater_weights" else {}
        return listed(f"{names.get(k, k)} {_worded(key, v)}" for k, v in sorted(value.items()))
    if isinstance(value, list):
        return listed(_worded(key, part) for part in value)
    if key in ("trim", "quotas", "min_response_rate"):
        return f"{100 * value:g}%"
    return written(value, "")


def change_table(changes: Sequence[GradeChange], *, is_correction: bool = False) -> Table:
    grades, scores = (_("First grade"), _("Second grade")), (_("First score"), _("Second score"))
    if is_correction:
        grades = _("Published grade"), _("New grade")
        scores = _("Published score"), _("New score")
    teacher = ("teacher__name", "teacher__number", "teacher__is_erased")
    results = TeachingResult.objects.filter(pk__in=[change.result_id for change in changes])
    found = {row["pk"]: row for row in results.values("pk", *teacher, **RENAMED)}
    columns = [
        *map(Column, (_("Teacher"), *grades, _("Course"), _("Section"))),
        *(Column(title, "0.00") for title in scores),
    ]

    def cells(change: GradeChange) -> list[Any]:
        row = found[change.result_id]
        scores, grades = zip(_standing(change.before), _standing(change.after), strict=True)
        return [
            teacher_label(*(row[field] for field in teacher))[0],
            *grades,
            Link(row["course"], reverse("report", args=[change.result_id])),
            row["section"],
            *scores,
        ]

    return Table(_("Whose grade changes"), columns, list(map(cells, changes)))


def _standing(standing: Standing) -> tuple[float | None, str]:
    if standing.status != SCORED:
        return None, str(TeachingResult.Status(standing.status).label)
    name = standing.grade_name
    return standing.score, name.pick(get_language()) if name else _("No grade")
