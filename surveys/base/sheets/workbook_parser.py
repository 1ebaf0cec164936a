"""The child process of `workbook.py`: a workbook on standard input, its cells on standard output.

It is run as a script and imports nothing of the project, so that it starts at once.
"""

import io
import marshal
import sys
from array import array
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from itertools import count
from typing import Any

import python_calamine as calamine

Merge = tuple[tuple[int, int], tuple[int, int]]
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def parse(data: bytes, most_rows: int, most_columns: int, most_cells: int) -> tuple[str, Any]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except calamine.PasswordError:
        return "password", None
    ods_merges: dict[str, list[Merge]] | None = None
    sheets, cells = [], 0
    for entry in book.sheets_metadata:
        is_shown = entry.visible == calamine.SheetVisibleEnum.Visible
        if not is_shown or entry.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        try:
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells=True)
            merges = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet = book.get_sheet_by_name(entry.name, load_merged_cells=False)
            ods_merges = _ods_merges(data) if ods_merges is None else ods_merges
            merges = ods_merges.get(entry.name, [])
        if sheet.start is None or sheet.end is None:
            continue
        height, width = sheet.end[0] + 1, sheet.end[1] + 1
        if height > most_rows or width > most_columns or cells + height * width > most_cells:
            return "too large", (height, width, cells)
        cells += height * width
        sheets.append((entry.name, *_pooled_cells(sheet, height, width), (height, width), merges))
    return "read", sheets


def _pooled_cells(sheet: calamine.CalamineSheet, height: int, width: int) -> tuple[Any, bytes]:
    # True equals 1 as a key, so the numbers go in first: TRUE reads as 1, and never 1 as TRUE.
    pool: defaultdict[Any, int] = defaultdict(count(3).__next__, {"": 0, 0: 1, 1: 2})
    ids = array("I")
    for row in sheet.iter_rows(preserve_errors=True):
        if calamine.CellError in map(type, row):  # which cannot be a key
            row = [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
        ids.extend([0] * (width - len(row)))
        ids.extend(map(pool.__getitem__, row))
    above = bytes((height * width - len(ids)) * ids.itemsize)
    return [_as_text(value) for value in pool], above + ids.tobytes()


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits. A longer ID has lost some, and its exponent shows that.
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value)


def _ods_merges(data: bytes) -> dict[str, list[Merge]]:
    """The parser reports no merged cells for ods, so they are read from the document itself."""
    import zipfile

    from lxml import etree

    def number(element: Any, attribute: str) -> int:
        return int(element.get(_ODS_TABLE + attribute, 1))

    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    merges: dict[str, list[Merge]] = defaultdict(list)
    if b"-spanned" not in content:
        return merges
    next_row: dict[str, int] = defaultdict(int)
    tag = _ODS_TABLE + "table-row"
    for _event, row in etree.iterparse(io.BytesIO(content), tag=tag, resolve_entities=False):
        name = next(row.iterancestors(_ODS_TABLE + "table")).get(_ODS_TABLE + "name")
        top, left = next_row[name], 0
        for cell in row:
            down = number(cell, "number-rows-spanned")
            across = number(cell, "number-columns-spanned")
            if down > 1 or across > 1:
                merges[name].append(((top, left), (top + down - 1, left + across - 1)))
            left += number(cell, "number-columns-repeated")
        next_row[name] += number(row, "number-rows-repeated")
        row.clear()
    return merges


def _cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the upload
        with suppress(ValueError):  # macOS has no such cap, and a host may have set a lower one
            resource.setrlimit(resource.RLIMIT_AS, (size, size))


if __name__ == "__main__":
    memory, *shape = map(int, sys.argv[1:])
    _cap_memory(memory)
    sys.stdout.buffer.write(marshal.dumps(parse(sys.stdin.buffer.read(), *shape)))
