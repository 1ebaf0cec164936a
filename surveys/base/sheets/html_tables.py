"""The HTML tables that registrars' systems save under the name .xls."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from lxml import etree

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

from .grid import Grid, grid_from_rows
from .limits import Limits

_BREAK = "\u2028"  # stands for <br> while the source's own line breaks are collapsed
_MOST_TABLES = 200


def read_html(text: io.TextIOBase, limits: Limits) -> list[Grid]:
    grids: list[Grid] = []
    for _table, rows in groupby(_row_elements(text), key=itemgetter(0)):
        grid = grid_from_rows(_spanned_rows(map(itemgetter(1), rows), limits), limits)
        limits.check_shape(*grid.ids.shape[:2], sum(other.ids.size for other in grids))
        grids.append(replace(grid, name=str(len(grids) + 1), field_counts=None))
        if len(grids) > _MOST_TABLES:
            raise Refused(
                _("The file holds more than the limit of %(limit)s tables.")
                % {"limit": _MOST_TABLES}
            )
    if not grids:
        raise Refused(
            _("The file is a web page or XML without a table. Open it and save it as .xlsx.")
        )
    return grids


def _row_elements(text: io.TextIOBase) -> Iterator[tuple[Any, Any]]:
    parser = etree.HTMLPullParser(events=("end",), tag="tr", encoding="utf-8", no_network=True)
    while True:
        if block := text.read(1 << 16):
            parser.feed(block.encode())
        else:
            parser.close()
        for _event, row in parser.read_events():
            yield next(row.iterancestors("table"), None), row
            row.clear()
            while row.getprevious() is not None:
                del row.getparent()[0]
        if not block:
            return


def _spanned_rows(rows: Iterator[Any], limits: Limits) -> Iterator[list[str]]:
    hanging: dict[int, tuple[str, int]] = {}  # column: its text, and the last row it covers
    for number, element in enumerate(rows):
        hanging = {column: span for column, span in hanging.items() if span[1] >= number}
        row: list[str] = []
        for cell in element.iterchildren("td", "th"):
            while len(row) in hanging:
                row.append(hanging[len(row)][0])
            text = _cell_text(cell)
            if not cell.attrib:
                row.append(text)
                continue
            across, down = _span(cell.get("colspan")), _span(cell.get("rowspan"))
            limits.check_shape(1, len(row) + across)
            if down > 1:
                for column in range(len(row), len(row) + across):
                    hanging[column] = (text, number + down - 1)
            row += [text] * across
        for column in range(len(row), max(hanging, default=-1) + 1):
            row.append(hanging[column][0] if column in hanging else "")
        yield row


def _span(attribute: str | None) -> int:
    return (
        max(1, int(attribute)) if attribute and len(attribute) < 10 and attribute.isdecimal() else 1
    )


def _cell_text(cell: Any) -> str:
    if not len(cell):
        return " ".join((cell.text or "").split())
    for line_break in cell.iter("br"):
        line_break.tail = _BREAK + (line_break.tail or "")
    return "\n".join(" ".join(line.split()) for line in "".join(cell.itertext()).split(_BREAK))
