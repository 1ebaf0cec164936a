"""From a table and its plan to the engine's result."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np

import models_engine
from evaluation.scoring.wording import refusing_engine_errors
from models_engine.result import Result
from models_engine.rules import ModelSettings, Rules
from models_engine.scales import SCALES, Scale
from models_engine.study import Indicator, Study
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Problems, Table
from surveys.indicators.ratings_file import Mapping, read_ballots, read_measures, skipped_rows

from .plan import TablePlan

Keys = list[tuple[str, ...]]


@dataclass(frozen=True, eq=False)
class Analysis:
    plan: TablePlan
    rules: Rules
    settings: ModelSettings
    rows: int  # that were analysed
    keys: Keys  # one per subject
    warnings: list[str]  # about rows that were left out
    result: Result


def analyze_study(
    study: Study,
    keys: Keys,
    warnings: list[str],
    plan: TablePlan,
    rules: Rules,
    settings: ModelSettings,
    progress: Callable[[float, str], None] | None = None,
) -> Analysis:
    """Run the whole pipeline on what `build_study` gave. `rules` name groups and headers."""
    with refusing_engine_errors():
        result = models_engine.score_study(study, rules, settings, progress)
    return Analysis(plan, rules, settings, len(study.answers), keys, warnings, result)


def build_study(table: Table, plan: TablePlan) -> tuple[Study, Keys, list[str]]:
    """The engine's input, each subject's key, and warnings. Raises `Refused` for a bad file."""
    scale = SCALES[plan.scale]
    _check_plan(plan, scale)
    tree = indicator_tree(plan)
    items = tuple(leaf.code for node in tree for leaf in node.children or (node,))
    mapping = Mapping(items, plan.overall, one_is_best=plan.one_is_best, overrides=plan.overrides)
    if plan.group:
        ballots = read_ballots(table, mapping, scale, plan.group)
        teachers = np.unique([key[0] for key in ballots.keys], return_inverse=True)[1]
        study = Study(
            scale, tree, ballots.answers, ballots.subject, overall=ballots.overall, teacher=teachers
        )
        return study, ballots.keys, ballots.warnings

    values = read_measures(table, mapping, scale)
    _check_ranges(table, plan, items, values)
    names = [table.column(header) for header in plan.names]
    keys = list(zip(*names or [[str(n + 1) for n in range(len(table))]], strict=True))
    # A row of units, or a rule under the table, is no subject.
    kept = (~np.isnan(values)).sum(axis=1) > 0
    for row in np.flatnonzero(~kept).tolist():
        kept[row] = any(letter.isalnum() for name in names for letter in name[row])
    values, keys = values[kept], list(compress(keys, kept))
    overall = values[:, -1] if plan.overall else None
    study = Study(scale, tree, values[:, : len(items)], overall=overall)
    return study, keys, skipped_rows(table, table.row_numbers[~kept].tolist())


def indicator_tree(plan: TablePlan) -> tuple[Indicator, ...]:
    """Groups stand where their first item does; an item in no group is at the top level."""
    top: dict[tuple[bool, str], list[Indicator]] = {}
    for item in plan.items:
        bounds = plan.ranges.get(item)
        leaf = Indicator(
            item, reverse=item in plan.costs, bounds=(bounds[0], bounds[1]) if bounds else None
        )
        group = plan.indicator_groups.get(item)
        top.setdefault((bool(group), group or item), []).append(leaf)
    return tuple(
        Indicator(name, tuple(leaves)) if is_group else leaves[0]
        for (is_group, name), leaves in top.items()
    )


def _check_plan(plan: TablePlan, scale: Scale) -> None:
    for column in (*plan.costs, *plan.indicator_groups, *plan.ranges):
        if column not in plan.items:
            raise Refused(
                _("The column “%(name)s” has a cost mark, group or range, but it is not an item.")
                % {"name": column}
            )
    if plan.ranges and not scale.is_measured:
        raise Refused(_("Fixed ranges are for the scale “measured”; the others have their own."))


def _check_ranges(
    table: Table, plan: TablePlan, items: tuple[str, ...], values: np.ndarray
) -> None:
    problems = Problems()
    for item, (low, high) in plan.ranges.items():
        column = values[:, items.index(item)]
        if low < high and (outside := (column < low) | (column > high)).any():
            problems.add(
                _("This is outside the column's fixed range, %(low)g to %(high)g.")
                % {"low": low, "high": high},
                table.row_numbers[outside],
                column=item,
                values=(f"{value:g}" for value in column[outside]),
            )
    problems.refuse_if_any()
