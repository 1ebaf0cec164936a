"""XlsxWriter's worksheet, with a short path for the plain cells that fill our exports."""

from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellNumberTuple, CellStringTuple, Worksheet


class QuickWorksheet(Worksheet):  # type: ignore[misc]
    """The library works out and escapes a column's name and style anew for every cell."""

    def __init__(self) -> None:
        super().__init__()
        self._column_tags: dict[int, tuple[str, str]] = {}

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if type(cell) not in (CellNumberTuple, CellStringTuple) or cell.format:
            super()._write_cell(row, col, cell)
            return
        if col not in self._column_tags:
            column = self.col_info.get(col)
            style = f' s="{column.column_format._get_xf_index()}"' if column else ""
            self._column_tags[col] = xl_col_to_name(col), style
        name, style = self._column_tags[col]
        if type(cell) is CellNumberTuple:
            self.fh.write(f'<c r="{name}{row + 1}"{style}><v>{cell.number:.16G}</v></c>')
        else:  # `string` is an index into the shared strings
            self.fh.write(f'<c r="{name}{row + 1}"{style} t="s"><v>{cell.string}</v></c>')
