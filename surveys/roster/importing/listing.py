"""A list of teachings or enrolments as plain columns, whether it came as a sheet or as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from surveys.base.sheets import Problems, Table, distinct_identifiers
from surveys.base.sheets.cells import clean
from surveys.base.sheets.grid import Ids
from surveys.roster.importing.mapping import Mapping

_IDENTIFIERS = ("student_id", "teacher_id", "section", "course_code")
_NO_VALUE = frozenset({"NULL", "(null)", "\\N", "#N/A"})  # as databases and look-ups write it

Positions = NDArray[np.intp]


class Cells(NamedTuple):
    """A column as its distinct texts, and each row's index into them."""

    texts: list[str]
    codes: Ids

    @classmethod
    def of(cls, texts: Iterable[str], codes: Ids | None = None) -> "Cells":
        """From texts that may repeat: one for each row, unless `codes` picks among them."""
        pool: dict[str, int] = {}
        numbers = [pool.setdefault("" if t in _NO_VALUE else t, len(pool)) for t in texts]
        renumbered = np.array(numbers, np.min_scalar_type(len(pool)))
        return cls(list(pool), renumbered if codes is None else renumbered[codes])


@dataclass(eq=False)
class Listing:
    name: str  # of the sheet or file, where there are several
    headers: Mapping
    columns: dict[str, Cells]  # by field
    row_numbers: NDArray[np.intp]
    problems: Problems = field(default_factory=Problems)  # found while reading the cells

    @classmethod
    def from_table(cls, table: Table, mapping: Mapping) -> "Listing":
        problems = Problems()
        columns = {
            key: Cells.of(*distinct_identifiers(table, header, problems, sheet=table.name))
            if key in _IDENTIFIERS
            else Cells.of(*table.distinct(header))
            for key, header in mapping.items()
        }
        if table.skipped:
            problems.add(
                _("These rows look like totals or notes, and were skipped."),
                [row for row, _text in table.skipped],
                values=[text for _row, text in table.skipped],
                sheet=table.name,
                warning=True,
            )
        return cls(table.name, mapping, columns, table.row_numbers, problems)

    @classmethod
    def from_rows(cls, rows: Sequence[dict[str, str]]) -> "Listing":
        """Rows keyed by the names in `FIELDS`, numbered from 1."""
        keys = sorted(set().union(*rows))
        typed = {key: Cells.of(row.get(key) or "" for row in rows) for key in keys}
        columns = {key: Cells.of(map(clean, one.texts), one.codes) for key, one in typed.items()}
        return cls("", {key: key for key in keys}, columns, np.arange(1, len(rows) + 1))

    def __len__(self) -> int:
        return len(self.row_numbers)

    def grouped(self, *fields: str) -> dict[tuple[str, ...], Positions]:
        """The positions of the rows that share these fields' values, in the order of the file.

        An absent field is "".
        """
        if not len(self):
            return {}
        absent = Cells([""], np.zeros(len(self), np.uint8))
        columns = [self.columns.get(key, absent) for key in fields]
        keys = [one.codes for one in columns if len(one.texts) > 1] or [absent.codes]
        order = np.lexsort(keys)
        changes = np.any([np.diff(codes[order]) != 0 for codes in keys], axis=0)
        bounds = np.concatenate([[0], np.flatnonzero(changes) + 1, [len(self)]])
        as_met = np.argsort(order[bounds[:-1]])
        starts, ends = bounds[as_met], bounds[as_met + 1]
        values = [map(one.texts.__getitem__, one.codes[order[starts]].tolist()) for one in columns]
        positions = [order[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]
        return dict(zip(zip(*values, strict=True), positions, strict=True))

    def without(self, groups: Sequence[Positions]) -> "Listing":
        if not groups:
            return self
        gone = np.concatenate(groups)
        columns = {
            key: Cells(one.texts, np.delete(one.codes, gone)) for key, one in self.columns.items()
        }
        return replace(self, columns=columns, row_numbers=np.delete(self.row_numbers, gone))


class Place(NamedTuple):
    """Some rows of a listing, for a problem to point at."""

    listing: Listing
    positions: Positions

    def report(
        self,
        problems: Problems,
        message: str,
        field: str,
        values: str | Iterable[str] = (),
        *,
        warning: bool = False,
    ) -> None:
        problems.add(
            message,
            self.listing.row_numbers[self.positions].tolist(),
            column=self.listing.headers.get(field, ""),
            values=values,
            sheet=self.listing.name,
            warning=warning,
        )
