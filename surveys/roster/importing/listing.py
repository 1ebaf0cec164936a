"""A list of teachings or enrolments as plain columns, whether it came as a sheet or as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.base.sheets import Problems, Table, read_identifiers
from surveys.base.sheets.cells import clean
from surveys.roster.importing.fields import FIELDS
from surveys.roster.importing.mapping import Mapping

_IDENTIFIERS = ("student_id", "teacher_id", "section", "course_code")


@dataclass(eq=False)
class Listing:
    name: str  # of the sheet or file, where there are several
    headers: Mapping
    columns: dict[str, list[str]]  # by field
    row_numbers: Sequence[int]
    problems: Problems = field(default_factory=Problems)  # found while reading the cells

    @classmethod
    def from_table(cls, table: Table, mapping: Mapping, name: str = "") -> "Listing":
        problems = Problems()
        columns = {
            key: read_identifiers(table, header, problems, sheet=name)
            if key in _IDENTIFIERS
            else table.column(header)
            for key, header in mapping.items()
        }
        if table.skipped:
            problems.add(
                _("These rows look like totals or notes, and were skipped."),
                [row for row, _text in table.skipped],
                values=[text for _row, text in table.skipped],
                sheet=name,
                warning=True,
            )
        return cls(name, mapping, columns, table.row_numbers.tolist(), problems)

    @classmethod
    def from_rows(cls, rows: Sequence[dict[str, str]], name: str = "") -> "Listing":
        """Rows keyed by the names in `FIELDS`, numbered from 1."""
        keys = {key for row in rows for key in row}
        if unknown := sorted(keys - set(FIELDS)):
            raise Refused(_("A roster has no field “%(field)s”.") % {"field": unknown[0]})
        columns = {key: [clean(row.get(key) or "") for row in rows] for key in sorted(keys)}
        return cls(name, {key: key for key in columns}, columns, range(1, len(rows) + 1))

    def grouped(self, *fields: str) -> dict[tuple[str, ...], list[int]]:
        """The positions of the rows that share these fields' values; an absent field is ""."""
        columns = [self.columns.get(key) or repeat("", len(self.row_numbers)) for key in fields]
        groups = defaultdict(list)
        for position, values in enumerate(zip(*columns, strict=True)):
            groups[values].append(position)
        return groups

    def without(self, positions: set[int]) -> "Listing":
        if not positions:
            return self
        kept = [i for i in range(len(self.row_numbers)) if i not in positions]
        columns = {key: [column[i] for i in kept] for key, column in self.columns.items()}
        numbers = [self.row_numbers[i] for i in kept]
        return Listing(self.name, self.headers, columns, numbers, self.problems)


class Place(NamedTuple):
    """Some rows of a listing, for a problem to point at."""

    listing: Listing
    positions: Sequence[int]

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
            [self.listing.row_numbers[i] for i in self.positions],
            column=self.listing.headers.get(field, ""),
            values=values,
            sheet=self.listing.name,
            warning=warning,
        )
