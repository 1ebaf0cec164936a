"""Workbooks in which users' text stays text."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import chain, islice
from typing import Any
from unicodedata import east_asian_width

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

Cell = str | int | float | bool | date | datetime | None

_EXCEL_ROWS = 1_048_576
_NAME_LENGTH = 31
_MEASURED_ROWS = 100


@dataclass(frozen=True)
class Column:
    title: str
    number_format: str = ""  # in Excel's notation: "0.00", "0%"
    width: float | None = None  # in characters; by default it fits the first rows
    wrap: bool = False


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Column | str]
    rows: Iterable[Sequence[Cell]]
    frozen_columns: int = 0


def write_workbook(sheets: Iterable[Sheet]) -> bytes:
    """An .xlsx file. None and NaN are empty cells; a time is written in its own time zone."""
    import xlsxwriter

    from .worksheet import QuickWorksheet

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "remove_timezone": True}) as book:
        taken = {"history"}  # reserved by Excel
        for sheet in sheets:
            page = book.add_worksheet(_safe_name(sheet.name, taken), QuickWorksheet)
            _write_sheet(book, page, sheet)
    return output.getvalue()


def _safe_name(name: str, taken: set[str]) -> str:
    stem = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", str(name))[:_NAME_LENGTH].strip(" '") or "Sheet"
    safe, repeat = stem, 1
    while safe.lower() in taken:
        repeat += 1
        suffix = f" ({repeat})"
        safe = stem[: _NAME_LENGTH - len(suffix)] + suffix
    taken.add(safe.lower())
    return safe


def _write_sheet(book: Any, page: Any, sheet: Sheet) -> None:
    columns = [one if isinstance(one, Column) else Column(str(one)) for one in sheet.columns]
    rows = iter(sheet.rows)
    first = list(islice(rows, _MEASURED_ROWS))
    heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEF1F5", "text_wrap": True})
    days = book.add_format({"num_format": "yyyy-mm-dd"})
    minutes = book.add_format({"num_format": "yyyy-mm-dd hh:mm"})
    for x, column in enumerate(columns):
        style = {"num_format": column.number_format or "General", "text_wrap": column.wrap}
        width = column.width or _fitting_width(column.title, [r[x] for r in first if x < len(r)])
        page.set_column(x, x, width, book.add_format(style))
        _write_text(page, 0, x, str(column.title), heading)

    y, write_number, isfinite = 0, page.write_number, math.isfinite
    for y, row in enumerate(chain(first, rows), start=1):
        if y == _EXCEL_ROWS:
            raise Refused(_("There are more rows than an Excel sheet can hold."))
        for x, cell in enumerate(row):
            if type(cell) is float or type(cell) is int:
                if isfinite(cell):
                    write_number(y, x, cell)
            elif cell is None or cell == "":
                continue
            elif isinstance(cell, bool):
                page.write_boolean(y, x, cell)
            elif isinstance(cell, date):
                page.write_datetime(y, x, cell, minutes if isinstance(cell, datetime) else days)
            elif not hasattr(cell, "__float__") or isinstance(cell, str):
                _write_text(page, y, x, str(cell))  # a lazy translation is no str
            elif isfinite(cell):
                write_number(y, x, float(cell))  # NumPy's numbers, and Decimal
    page.freeze_panes(1, sheet.frozen_columns)
    if columns:
        page.autofilter(0, 0, y, len(columns) - 1)


def _write_text(page: Any, y: int, x: int, text: str, *style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich text and copies it into the XML as is.
        page.write_rich_string(y, x, text[0], text[1], text[2:], *style)
    else:
        page.write_string(y, x, text, *style)


def _fitting_width(title: str, cells: list[Cell]) -> float:
    def width(text: str) -> int:
        return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text[:60])

    widths = [width(str(cell)[:16] if isinstance(cell, date) else str(cell))
              for cell in cells if not isinstance(cell, float)]  # fmt: skip
    return min(60, max(8, min(width(str(title)), 24) + 2, *widths) + 2)
