"""From a file's bytes to its tables. The format is told by the content, never by the name."""

import io
import re
from collections.abc import Iterable

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.prose import listed

from .cells import fold
from .delimited import read_delimited
from .grid import Grid
from .layout import find_table
from .limits import UPLOAD_LIMITS, Limits
from .table import Table
from .workbook import read_workbook

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs",
              "cp1252", "cp1254")  # fmt: skip
_ASCII_RUN = re.compile(rb"([\t\n\r -~]{8})[\t\n\r -~]+([\t\n\r -~]{8})")
_MARKUP = re.compile(r"\s*<(!|\?xml|(html|head|meta|body|table|style|div|title)\b)", re.IGNORECASE)


class SheetNeeded(Refused):
    """The file has several tables, and none was chosen."""


def read_tables(
    data: bytes, *, known_headers: Iterable[str] = (), limits: Limits = UPLOAD_LIMITS
) -> list[Table]:
    """Every visible sheet that has rows under a header; at least one.

    `known_headers` are column names to expect, in any case or spacing. They help to tell the
    header from the titles above it.
    """
    limits.check_bytes(len(data))
    known = frozenset(map(fold, known_headers))
    tables, refusals = [], []
    for grid in _read_grids(data, limits):
        try:
            if table := find_table(grid, known):
                tables.append(table)
        except Refused as refusal:
            refusals.append((grid, refusal))
    # A sheet of notes may have no header, but the largest sheet is the one that was meant.
    largest = max((table.ids.size for table in tables), default=0)
    for grid, error in refusals:
        if grid.ids.size >= largest:
            raise error
    if not tables:
        raise Refused(_("The file has no rows of data under a header."))
    return tables


def read_table(
    data: bytes,
    *,
    sheet: str | None = None,
    known_headers: Iterable[str] = (),
    limits: Limits = UPLOAD_LIMITS,
) -> Table:
    """The named sheet, or else the only one that holds a table."""
    tables = read_tables(data, known_headers=known_headers, limits=limits)
    if sheet is None:
        # One column of lines is a cover sheet or a page's heading.
        chosen = [table for table in tables if len(table.headers) > 1] or tables
    else:
        chosen = [table for table in tables if fold(table.name) == fold(sheet)]
    if len(chosen) == 1:
        return chosen[0]
    names = {"sheet": sheet, "sheets": listed(table.name for table in tables)}
    if sheet is None:
        raise SheetNeeded(_("The file has several sheets. Choose one of: %(sheets)s.") % names)
    raise Refused(_("The file has no sheet “%(sheet)s”. Its sheets are: %(sheets)s.") % names)


def _read_grids(data: bytes, limits: Limits) -> list[Grid]:
    if data.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(data, limits)
    import chardet

    # Thousands of IDs would outvote a Chinese header, or the few names that are not ASCII.
    sample = _ASCII_RUN.sub(rb"\1\2", data, count=5000)
    encoding = chardet.detect(
        sample, include_encodings=_ENCODINGS, max_bytes=len(sample) or 1, compat_names=False
    )["encoding"]
    if encoding is None:
        raise Refused(_("The file is not a spreadsheet. Use CSV, .xlsx, .xls or .ods."))
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    try:
        is_markup = _MARKUP.match(text.read(1024))
        text.seek(0)
        if is_markup:
            from .html_tables import read_html

            return read_html(text, limits)
        return [read_delimited(text, limits)]
    except UnicodeError:
        raise Refused(
            _("The file's text is in an unknown or mixed encoding. Save it as CSV in UTF-8.")
        ) from None
