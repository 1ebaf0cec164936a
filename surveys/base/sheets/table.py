"""A sheet with its header found."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from .grid import Ids


@dataclass(frozen=True, eq=False)
class Table:
    """Text cells under named columns. A column is given by its header or its position."""

    name: str  # the sheet's; empty for CSV
    headers: tuple[str, ...]  # unique: a repeat is "Name (2)" and an empty one is "(C)"
    header_row: int
    row_numbers: NDArray[np.intp]  # of each row, as a spreadsheet program shows them
    bands: tuple[str, ...]  # per column, the merged heading above its header, or ""
    captions: tuple[str, ...]  # per column, the question text under its header, or ""
    skipped: tuple[tuple[int, str], ...]  # totals and footnotes left out: row number, first cell
    texts: list[str] = field(repr=False)
    ids: Ids = field(repr=False)  # (rows, columns), indices into `texts`

    def __len__(self) -> int:
        return len(self.row_numbers)

    def column(self, column: str | int) -> list[str]:
        return list(map(self.texts.__getitem__, self._ids(column).tolist()))

    def distinct(self, column: str | int) -> tuple[list[str], Ids]:
        """A column's distinct texts, and each row's index into them."""
        ids = self._ids(column)
        present = np.flatnonzero(np.bincount(ids.astype(np.intp)))
        positions = np.zeros(len(self.texts), np.min_scalar_type(len(present)))
        positions[present] = np.arange(len(present))
        return [self.texts[i] for i in present.tolist()], positions[ids]

    def rows(self, limit: int | None = None) -> list[list[str]]:
        return [[self.texts[i] for i in row] for row in self.ids[:limit].tolist()]

    def head(self, rows: int) -> "Table":
        return replace(self, row_numbers=self.row_numbers[:rows], ids=self.ids[:rows])

    def _ids(self, column: str | int) -> Ids:
        position = self.headers.index(column) if isinstance(column, str) else column
        return np.ascontiguousarray(self.ids[:, position])
