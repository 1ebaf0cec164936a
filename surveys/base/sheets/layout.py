"""Finding the table in a sheet: its header, and the rows that are not data."""

import re
from collections.abc import Collection
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

from .cells import column_letter, fold, to_number
from .grid import Grid
from .table import Table

_SEARCHED_ROWS = 40
_FOOTER_ROWS = 12
_TOTAL = re.compile(r"(?i)(grand |sub-?)?totals?\W*|[合总總小共]\s*[计計]\W*")
_SUMMARY = re.compile(r"(?i)(average|avg|mean|median|sum|count|平均[分值数數]?|均[值分]|汇总)\W*")
_NOTE = re.compile(
    r"(?i)(notes?|source|total|page|generated|exported|printed|prepared)\b|[*#※]|"
    r"备注|備註|[注註][:：]|说明|說明|制表|填表|审核|打印|导出|共\s*\d|第\s*\d+\s*页"
)


def find_table(grid: Grid, known_headers: Collection[str]) -> Table | None:
    """The sheet's table, or None if it is empty. `known_headers` are folded."""
    filled = np.flatnonzero(grid.ids.any(axis=1))
    if not len(filled):
        return None
    top = [[grid.texts[i] for i in row] for row in grid.ids[filled[:_SEARCHED_ROWS]].tolist()]
    at = _header_position(top, known_headers)
    header, header_index, body = top[at], int(filled[at]), filled[at + 1 :]
    if _is_data(header):
        raise Refused(
            _("Row %(row)s holds data where the header should be. Add a row of column names.")
            % {"row": header_index + 1}
        )

    captions = bands = [""] * len(header)
    if len(top) > at + 2 and any(cell.startswith('{"ImportId"') for cell in top[at + 2]):
        captions, body = top[at + 1], body[2:]  # Qualtrics has three header rows
    if at and filled[at - 1] == header_index - 1:
        bands = _bands(top[at - 1], header)

    body = body[_any_in_row(grid.ids != grid.ids[header_index])[body]]  # headers of later pages
    extras = _totals_and_footnotes(grid, body, sum(map(bool, header)))
    body = body[~np.isin(body, extras)]
    _refuse_overflow(grid, header_index, body)
    ids = grid.ids[body]
    columns = np.flatnonzero(ids.any(axis=0) | (grid.ids[header_index] > 0)).tolist()
    return Table(
        name=grid.name,
        headers=_unique([" ".join(header[i].split()) or f"({column_letter(i)})" for i in columns]),
        header_row=header_index + 1,
        row_numbers=body + 1,
        bands=tuple(bands[i] for i in columns),
        captions=tuple(captions[i] for i in columns),
        skipped=tuple((row + 1, _filled_cells(grid, row)[0]) for row in extras),
        texts=grid.texts,
        ids=np.asfortranarray(ids[:, columns]),  # read a column at a time
    )


def _header_position(rows: list[list[str]], known: Collection[str]) -> int:
    hits = [len({fold(cell) for cell in row if cell}.intersection(known)) for row in rows]
    breadths = [_breadth(row) for row in rows]
    widest = max(breadths)
    wide = [i for i, breadth in enumerate(breadths) if breadth > widest / 2]
    best = max(wide, key=lambda i: (hits[i], -i))
    if hits[best] >= 2:
        return best
    fullest = breadths.index(widest)
    if _is_names(rows, fullest):
        return fullest
    return max((i for i in wide if i < fullest and _is_names(rows, i)), default=wide[0])


def _breadth(row: list[str]) -> int:
    """Filled cells, with a merged run counted once."""
    return sum(bool(cell) and cell != before for before, cell in pairwise(["", *row]))


def _is_names(rows: list[list[str]], at: int) -> bool:
    """Whether a row holds no number and nothing that comes again further down its column."""
    row = rows[at]
    below = [other for other in rows[at + 1 :] if other != row]
    return not any(
        to_number(cell) is not None or any(other[i] == cell for other in below)
        for i, cell in enumerate(row)
        if cell
    )


def _is_data(header: list[str]) -> bool:
    """Mostly numbers, unless they count upwards as years do, or questions 1.9 and 1.10."""
    numbers = [
        tuple(map(int, re.findall(r"\d+", cell))) for cell in header if to_number(cell) is not None
    ]
    if 2 * len(numbers) < sum(map(bool, header)):
        return False
    return numbers != sorted(set(numbers))


def _bands(above: list[str], header: list[str]) -> list[str]:
    """Headings merged over runs of columns, such as the groups of indicators."""
    merged = any(cell and cell == before for before, cell in pairwise(above))
    if not merged or _breadth(above) < 2:
        return [""] * len(header)
    return [band if band != name else "" for band, name in zip(above, header, strict=True)]


def _totals_and_footnotes(grid: Grid, body: NDArray[np.intp], width: int) -> list[int]:
    is_total = np.array([len(t) < 16 and bool(_TOTAL.fullmatch(t)) for t in grid.texts])
    extras = set()
    if is_total.any():
        for row in body[_any_in_row(is_total[grid.ids])[body]].tolist():
            if _is_labelled_figures(_filled_cells(grid, row), _TOTAL):
                extras.add(row)
    for position in range(len(body) - 1, max(0, len(body) - 1 - _FOOTER_ROWS), -1):
        row = int(body[position])
        if row not in extras and not _is_footer(grid, row, body[:position], width):
            break
        extras.add(row)
    return sorted(extras)


def _is_footer(grid: Grid, row: int, above: NDArray[np.intp], width: int) -> bool:
    cells = _filled_cells(grid, row)
    first = int(np.flatnonzero(grid.ids[row])[0])
    if (grid.ids[above, first] == grid.ids[row, first]).any():
        return False  # "Average" is also an answer
    if _is_labelled_figures(cells, _SUMMARY):
        return True
    distinct = len(set(cells))
    if _NOTE.match(cells[0]):
        return distinct == 1 or (2 * len(cells) <= width and to_number(cells[-1]) is None)
    stands_apart = row - above[-1] > 1 or len(cells[0]) > 30
    return distinct == 1 and width > 1 and stands_apart and to_number(cells[0]) is None


def _is_labelled_figures(cells: list[str], label: re.Pattern[str]) -> bool:
    return bool(label.fullmatch(cells[0])) and all(
        cell == cells[0] or cell[0].isdigit() or cell[0] in "-—/=" for cell in cells[1:]
    )


def _any_in_row(cells: np.ndarray) -> NDArray[np.bool_]:
    return np.asarray(cells.any(axis=1))


def _filled_cells(grid: Grid, row: int) -> list[str]:
    return [grid.texts[i] for i in grid.ids[row].tolist() if i]


def _refuse_overflow(grid: Grid, header_index: int, body: NDArray[np.intp]) -> None:
    if grid.field_counts is None:
        return
    expected = int(grid.field_counts[header_index])
    if len(overflowing := body[_any_in_row(grid.ids[:, expected:])[body]]):
        row = int(overflowing[0])
        raise Refused(
            _(
                "Row %(row)s has %(found)s cells, but the header in row %(header)s has "
                "%(expected)s. A cell that holds the separator needs quotation marks around it."
            )
            % {
                "row": row + 1,
                "found": grid.field_counts[row],
                "header": header_index + 1,
                "expected": expected,
            }
        )


def _unique(names: list[str]) -> tuple[str, ...]:
    taken: dict[str, None] = {}
    for name in names:
        unique, repeat = name, 1
        while unique in taken:
            repeat += 1
            unique = f"{name} ({repeat})"
        taken[unique] = None
    return tuple(taken)
