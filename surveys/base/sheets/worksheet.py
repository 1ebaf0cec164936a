"""XlsxWriter's worksheet, with a short path for the plain numbers that fill our exports."""

from typing import Any

from xlsxwriter.utility import xl_col_to_name
from xlsxwriter.worksheet import CellNumberTuple, Worksheet


class NumberWorksheet(Worksheet):  # type: ignore[misc]
    """The library works out and escapes a column's name and style anew for every cell."""

    def __init__(self) -> None:
        super().__init__()
        self._number_tags: dict[int, tuple[str, str]] = {}

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if type(cell) is not CellNumberTuple or cell.format:
            super()._write_cell(row, col, cell)
            return
        if col not in self._number_tags:
            column = self.col_info.get(col)
            style = f' s="{column.column_format._get_xf_index()}"' if column else ""
            self._number_tags[col] = xl_col_to_name(col), style
        name, style = self._number_tags[col]
        self.fh.write(f'<c r="{name}{row + 1}"{style}><v>{cell.number:.16G}</v></c>')
