"""The HTML tables that registrars' systems save under the name .xls."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from lxml import etree

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

from .grid import Grid, grid_from_rows
from .limits import Limits

_BREAK = "\u2028"  # stands for <br> while the source's own line breaks are collapsed
_MOST_TABLES = 200
_BLOCK = 1 << 16
_MOST_BLOCKS_WITHOUT_A_ROW = 32

#: A cell's text, and how many columns and rows it spans.
_Cell = tuple[str, int, int]


def read_html(text: io.TextIOBase, limits: Limits) -> list[Grid]:
    grids: list[Grid] = []
    for _table, rows in groupby(_parsed_rows(text), key=itemgetter(0)):
        grid = grid_from_rows(_spanned_rows(map(itemgetter(1), rows), limits), limits)
        height, width = grid.ids.shape
        limits.check_shape(height, width, sum(other.ids.size for other in grids))
        grids.append(replace(grid, name=str(len(grids) + 1), field_counts=None))
        if len(grids) > _MOST_TABLES:
            raise Refused(
                _("The file holds more than the limit of %(limit)s tables.")
                % {"limit": _MOST_TABLES}
            )
    if not grids:
        raise _no_table()
    return grids


class _RowCollector:
    """A target for lxml's parser, which then builds no tree: memory stays flat."""

    def __init__(self) -> None:
        self.rows: list[tuple[int, list[_Cell]]] = []  # each with the number of its table
        self._table = 0
        self._cells: list[_Cell] = []
        self._pieces: list[str] | None = None
        self._spans = (1, 1)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("td", "th"):
            self._pieces, self._spans = [], (1, 1)
            if attributes:
                self._spans = _span(attributes.get("colspan")), _span(attributes.get("rowspan"))
        elif tag == "br":
            self.data(_BREAK)
        elif tag == "tr":
            self._cells = []  # any so far belong to a page's layout table, around this one
        elif tag == "table":
            self._table += 1

    def data(self, text: str) -> None:
        if self._pieces is not None:
            self._pieces.append(text)

    def end(self, tag: str) -> None:
        if tag in ("td", "th") and self._pieces is not None:
            lines = "".join(self._pieces).split(_BREAK)
            self._cells.append(
                ("\n".join([" ".join(line.split()) for line in lines]), *self._spans)
            )
            self._pieces = None
        elif tag == "tr":
            self.rows.append((self._table, self._cells))
            self._cells = []

    def close(self) -> None:
        """lxml requires it."""


def _parsed_rows(text: io.TextIOBase) -> Iterator[tuple[int, list[_Cell]]]:
    collector = _RowCollector()
    parser = etree.HTMLParser(target=collector, encoding="utf-8", no_network=True)
    idle = 0
    while block := text.read(_BLOCK):
        parser.feed(block.encode())
        idle = 0 if collector.rows else idle + 1
        if idle > _MOST_BLOCKS_WITHOUT_A_ROW:
            raise _no_table()
        yield from collector.rows
        collector.rows.clear()
    parser.close()
    yield from collector.rows


def _spanned_rows(rows: Iterator[list[_Cell]], limits: Limits) -> Iterator[list[str]]:
    hanging: dict[int, tuple[str, int]] = {}  # column: its text, and the last row it covers
    for number, cells in enumerate(rows):
        hanging = {column: span for column, span in hanging.items() if span[1] >= number}
        row: list[str] = []
        for text, across, down in cells:
            while len(row) in hanging:
                row.append(hanging[len(row)][0])
            if len(row) + across > limits.columns:
                limits.check_shape(1, len(row) + across)
            if down > 1:
                for column in range(len(row), len(row) + across):
                    hanging[column] = (text, number + down - 1)
            row += [text] * across
        for column in range(len(row), max(hanging, default=-1) + 1):
            row.append(hanging[column][0] if column in hanging else "")
        yield row


def _span(attribute: str | None) -> int:
    is_number = attribute and len(attribute) < 10 and attribute.isdecimal()
    return max(1, int(attribute or 1)) if is_number else 1


def _no_table() -> Refused:
    return Refused(
        _("The file is a web page or XML without a table. Open it and save it as .xlsx.")
    )
