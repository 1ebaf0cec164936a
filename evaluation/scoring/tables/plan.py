"""What to analyse in a table: the user's choices, and defaults for those left open."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Table
from surveys.indicators.ratings_file import (
    describe_items,
    guess_items,
    guess_overall,
    guess_scale,
    listed,
    select_column,
    select_columns,
)

Columns = str | Iterable[str]

_SAMPLED_ROWS = 500


class ScaleNeeded(Refused):
    """The answers do not tell which scale they are on."""


@dataclass(frozen=True)
class TablePlan:
    """Columns are named by their headers."""

    items: Sequence[str]
    scale: str  # a key of `SCALES`
    overall: str = ""
    #: With these, rows are ballots and the first names the teacher. Without, rows are subjects.
    group: Sequence[str] = ()
    #: Where rows are subjects, the columns that name them. With none they are numbered.
    names: Sequence[str] = ()
    costs: Sequence[str] = ()  # items on which lower is better
    #: Item → the name of its group of indicators. `Rules` refers to a group by that name.
    indicator_groups: dict[str, str] = field(default_factory=dict)
    ranges: dict[str, Sequence[float]] = field(default_factory=dict)  # item → (lowest, highest)
    one_is_best: bool | None = None
    overrides: dict[str, int] = field(default_factory=dict)  # as in `ratings_file.Mapping`
    #: What was guessed, in sentences to show beside the result.
    assumptions: Sequence[str] = ()

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)


def plan_table(
    table: Table,
    *,
    items: Columns | None = None,
    overall: str | None = None,
    group: Columns = (),
    names: Columns | None = None,
    scale: str | None = None,
    costs: Columns = (),
    indicator_groups: Iterable[tuple[str, Columns]] = (),
    ranges: Iterable[tuple[Columns, tuple[float, float]]] = (),
    one_is_best: bool | None = None,
    overrides: dict[str, int] | None = None,
) -> TablePlan:
    """Resolve names and globs, and guess what is None. Every guess is listed in `assumptions`."""
    assumptions = []
    grouping = select_columns(table, group)
    naming = select_columns(table, names or ())
    cost_columns = select_columns(table, costs)
    groups = _by_column(table, [(columns, name) for name, columns in indicator_groups])
    bounds = _by_column(table, ranges)

    target = select_column(table, overall) if overall else ""
    if overall is None and items is None and (target := guess_overall(table, grouping)):
        assumptions.append(_("Taken as the overall rating: %(column)s.") % {"column": target})
    taken = {*grouping, *naming, target}
    if items is None:
        chosen = {*guess_items(table, taken), *cost_columns, *groups, *bounds} - taken
        columns = [header for header in table.headers if header in chosen]
        assumptions += _chosen_items(table, columns, taken)
    else:
        columns = [header for header in select_columns(table, items) if header not in taken]
    if not columns:
        raise Refused(
            _("No column of ratings was found. The file has: %(columns)s.")
            % {"columns": listed(table.headers)}
        )

    if scale is None:
        rated = [*columns, target] if target else columns
        scale = "measured" if bounds else _guess_scale(table, rated, per_subject=not grouping)
        assumptions.append(_("Scale, judged from the values: %(scale)s.") % {"scale": scale})
    if names is None and not grouping:
        naming = _naming_columns(table, {*columns, target})
    if not groups:
        groups = {item.header: item.group for item in describe_items(table, columns) if item.group}
    return TablePlan(
        items=columns,
        scale=scale,
        overall=target,
        group=grouping,
        names=naming,
        costs=[column for column in cost_columns if column not in taken],
        indicator_groups={column: name for column, name in groups.items() if column not in taken},
        ranges={column: pair for column, pair in bounds.items() if column not in taken},
        one_is_best=one_is_best,
        overrides=overrides or {},
        assumptions=assumptions,
    )


def _by_column(table: Table, choices: Iterable[tuple[Columns, Any]]) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    for columns, value in choices:
        for column in select_columns(table, columns):
            if chosen.setdefault(column, value) != value:
                raise Refused(
                    _("The column “%(name)s” is given two groups or two ranges.") % {"name": column}
                )
    return chosen


def _chosen_items(table: Table, items: list[str], taken: set[str]) -> list[str]:
    sentences = [_("Taken as items: %(columns)s.") % {"columns": listed(items, 40)}]
    if others := [header for header in table.headers if header not in {*items, *taken}]:
        sentences.append(_("Not taken as items: %(columns)s.") % {"columns": listed(others)})
    return sentences


def _guess_scale(table: Table, columns: list[str], per_subject: bool) -> str:
    # Measurements show in the first rows, and may all differ, which makes counting them slow.
    with suppress(Refused):
        if (
            per_subject
            and guess_scale(table.head(_SAMPLED_ROWS), columns, per_subject=True).is_measured
        ):
            return "measured"
    try:
        return guess_scale(table, columns, per_subject=per_subject).name
    except Refused as refusal:
        raise ScaleNeeded(str(refusal)) from None


def _naming_columns(table: Table, rated: set[str]) -> list[str]:
    """A column of words that tells all rows apart, or else the columns before the ratings."""
    first_rated = min(table.headers.index(header) for header in rated if header)
    leading = list(table.headers[:first_rated])
    for header in leading or [header for header in table.headers if header not in rated]:
        texts = table.distinct(header)[0]
        if len(texts) == len(table) and 2 * sum(map(str.isdecimal, texts)) < len(texts):
            return [header]
    return leading[:3]
