"""What is wrong with a file, grouped by kind so that one mistake in 3,000 rows is one line."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from surveys.base.errors import Refused, ngettext
from surveys.base.errors import gettext as _
from surveys.base.prose import clauses, labelled, listed

_KEPT_ROWS = 200
_SHOWN_ROWS = 8
_KEPT_VALUES = 5
_VALUE_LENGTH = 40
_SHOWN_PROBLEMS = 10


@dataclass
class Problem:
    message: str  # the cause and the fix, naming no row
    column: str = ""
    sheet: str = ""
    is_warning: bool = False
    count: int = 0  # rows affected
    rows: list[int] = field(default_factory=list)  # the first of them
    values: list[str] = field(default_factory=list)  # the first few distinct offending cells

    @property
    def place(self) -> str:
        """Such as: rows 3, 7, column “Q2”."""
        parts = [_("sheet “%(sheet)s”") % {"sheet": self.sheet}] if self.sheet else []
        if self.rows:
            shown = sorted(self.rows)[:_SHOWN_ROWS]
            rows = listed(map(str, shown))
            if more := self.count - len(shown):
                rows = _("%(rows)s and %(more)s more") % {"rows": rows, "more": f"{more:,}"}
            parts.append(ngettext("row %(rows)s", "rows %(rows)s", self.count) % {"rows": rows})
        if self.column:
            parts.append(_("column “%(column)s”") % {"column": self.column})
        return clauses(parts)

    def __str__(self) -> str:
        place = self.place[:1].upper() + self.place[1:]
        if self.values:
            values = listed(f"“{value}”" for value in self.values)
            place = f"{place} ({values})" if place else values
        return labelled(place, self.message) if place else self.message


class Problems:
    """Collects problems; those with the same message, column and sheet become one."""

    def __init__(self) -> None:
        self._by_kind: dict[tuple[str, str, str], Problem] = {}

    def add(
        self,
        message: str,
        rows: int | Iterable[int] = (),
        *,
        column: str = "",
        values: str | Iterable[str] = (),
        sheet: str = "",
        warning: bool = False,
    ) -> None:
        problem = self._by_kind.setdefault(
            (message, column, sheet), Problem(message, column, sheet, warning)
        )
        numbers = list(rows) if isinstance(rows, Iterable) else [rows]
        problem.count += len(numbers)
        problem.rows += map(int, numbers[: _KEPT_ROWS - len(problem.rows)])
        for value in [values] if isinstance(values, str) else values:
            if len(problem.values) == _KEPT_VALUES:
                break
            shown = value if len(value) <= _VALUE_LENGTH else value[:_VALUE_LENGTH] + "…"
            if shown and shown not in problem.values:
                problem.values.append(shown)

    def include(self, others: "Problems") -> None:
        for one in others:
            where: dict[str, Any] = {"column": one.column, "sheet": one.sheet}
            self.add(one.message, one.rows, values=one.values, warning=one.is_warning, **where)
            self._by_kind[one.message, one.column, one.sheet].count += one.count - len(one.rows)

    def __iter__(self) -> Iterator[Problem]:
        return iter(self._by_kind.values())

    def __len__(self) -> int:
        return len(self._by_kind)

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self if not problem.is_warning]

    @property
    def warnings(self) -> list[Problem]:
        return [problem for problem in self if problem.is_warning]

    def refuse_if_any(self) -> None:
        """Raise `ProblemsFound` unless there are only warnings."""
        if self.errors:
            raise ProblemsFound(self)

    def to_data(self) -> list[dict[str, Any]]:
        """Plain data; `Problem(**entry)` restores each."""
        return [asdict(problem) for problem in self]


class ProblemsFound(Refused):
    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        lines = [str(problem) for problem in problems.errors[:_SHOWN_PROBLEMS]]
        if more := len(problems.errors) - len(lines):
            lines.append(
                ngettext("And %(count)s more problem.", "And %(count)s more problems.", more)
                % {"count": more}
            )
        super().__init__("\n".join(lines))
